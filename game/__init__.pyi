from .api import evaluate as evaluate
from .evaluation.traces import simulate as simulate
