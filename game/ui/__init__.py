"""The window: one loop, scenes and panels. It reads state and holds no rules."""

import os

from brain.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

try:  # The two packages install into one folder, and only pygame-ce has this name.
    from pygame import IS_CE  # noqa: F401
except ImportError as error:
    raise InputError(
        "pygame-ce is missing, or plain pygame has overwritten it: "
        'run "pip uninstall -y pygame pygame-ce", and then "pip install pygame-ce"'
    ) from error
