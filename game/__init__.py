"""Chrome's dino game, frame for frame, and the means to evolve brains that play it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
