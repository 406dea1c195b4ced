from . import evolution as evolution
from . import tabular as tabular
from .errors import InputError as InputError
from .errors import OrderError as OrderError
from .evolution import Genome as Genome
from .evolution import Population as Population
from .network import Inspection as Inspection
from .network import Network as Network
