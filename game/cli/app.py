"""The table of commands, and how their errors reach the user."""

import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from brain.errors import InputError
from game.cli.chrome import chrome
from game.cli.config import config
from game.cli.evaluate import evaluate
from game.cli.export import export
from game.cli.flags import BadFlag
from game.cli.grid import grid
from game.cli.info import info
from game.cli.mdp import mdp
from game.cli.output import Failure
from game.cli.play import play
from game.cli.plot import plot
from game.cli.qlearn import qlearn
from game.cli.replay import replay
from game.cli.sweep import sweep
from game.cli.teach import teach
from game.cli.tournament import tournament
from game.cli.train import train
from game.cli.watch import watch
from game.text import printable

BAD_INPUT, FAILURE = 2, 1
_BAD_PATH = (
    FileNotFoundError,
    FileExistsError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
)

app = App(
    name="dino",
    help="Small neural networks evolve to master Chrome's dino game.",
    version=lambda: version("dinoevo"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
    help_format="plaintext",
)
COMMANDS: dict[str, Callable[..., None]] = {
    "watch": watch,
    "train": train,
    "eval": evaluate,
    "play": play,
    "replay": replay,
    "tournament": tournament,
    "chrome": chrome,
    "export": export,
    "teach": teach,
    "info": info,
    "config": config,
    "sweep": sweep,
    "plot": plot,
    "qlearn": qlearn,
    "mdp": mdp,
    "grid": grid,
}
for order, (name, command) in enumerate(COMMANDS.items()):
    app.command(command, name=name, sort_key=order)


def main(arguments: Sequence[str]) -> int:
    words = list(arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "watch")
    try:
        app(words, exit_on_error=False, print_error=False)
    except (CycloptsError, BadFlag, InputError) as error:
        return _fail(str(error), BAD_INPUT)
    except Failure as error:
        return _fail(str(error), FAILURE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        status = BAD_INPUT if isinstance(error, _BAD_PATH) else FAILURE
        return _fail(f"{place}{error.strerror or error}", status)
    return 0


def _fail(message: str, status: int) -> int:
    print("dino:", printable(" ".join(message.splitlines())), file=sys.stderr)
    return status
