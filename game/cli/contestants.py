"""What `dino play` and `dino replay` share: named players, and a window."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import InputError, check_count
from game.arena.files import brain_name

if TYPE_CHECKING:
    from game.arena.players import Player
    from game.ui.shell import Scene, Shell

MAX_CONTESTANTS = 100


def named_players(paths: Sequence[Path | None]) -> dict[str, "Player"]:
    from game.arena.loading import load_player

    check_count("the number of brains", len(paths), 0, MAX_CONTESTANTS)
    players: dict[str, Player] = {}
    for path in paths or [None]:
        stem = brain_name(path)
        names = [stem, *(f"{stem} ({copy})" for copy in range(2, len(paths) + 1))]
        players[next(name for name in names if name not in players)] = load_player(path)
    return players


def open_window(prepare: Callable[["Shell"], "Scene"], otherwise: str = "") -> None:
    from game.ui import window
    from game.ui.scenes.loading import Loading
    from game.ui.shell import Shell

    if not window.has_display():
        raise InputError(f"there is no display to open a window on{otherwise}")
    shell = Shell()
    shell.push(Loading(shell, lambda: prepare(shell)))
    window.show(shell)
