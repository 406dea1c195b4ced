"""The look of every figure, and saving one."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from brain.files import write_atomically
from game.text import printable

# Okabe and Ito's, made for colour-blind viewers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#222222", "#999999")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with a $ in it stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "savefig.dpi": 130,
}


@contextmanager
def figure_for(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of so many inches, which is saved in the format that `path` ends in."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks becomes a box
        figure, file = Figure((width, height), layout="constrained"), io.BytesIO()
        yield figure
        for text in figure.findobj(Text):
            text.set_text(printable(text.get_text()))
        figure.savefig(file, format=path.suffix[1:].lower())
    write_atomically(path, file.getvalue())
