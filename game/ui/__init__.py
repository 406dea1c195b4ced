"""The window: one loop, scenes and panels. It reads state and holds no rules."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
