"""Markov decision processes: models, exact and iterative solvers, Q-learning and grid worlds."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
