from .arena.races import evaluate as evaluate
from .arena.traces import simulate as simulate
