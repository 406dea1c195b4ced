"""Opening a window for a command."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from brain.errors import InputError

if TYPE_CHECKING:
    from game.ui.shell import Scene, Shell


def check_display(otherwise: str = "") -> None:
    from game.ui import window

    if not window.has_display():
        raise InputError(f"there is no display to open a window on{otherwise}")


def open_window(prepare: Callable[["Shell"], "Scene"], otherwise: str = "") -> None:
    from game.ui import window
    from game.ui.scenes.loading import Loading
    from game.ui.shell import Shell

    check_display(otherwise)
    shell = Shell()
    shell.push(Loading(shell, lambda: prepare(shell)))
    window.show(shell)
