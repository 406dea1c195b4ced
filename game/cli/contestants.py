"""What `dino play` and `dino replay` share: named players."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import check_count
from game.arena.files import BEST_FILE, brain_name
from game.cli.paths import visible

if TYPE_CHECKING:
    from game.arena.players import Player

MAX_CONTESTANTS = 100


def brains_in(folder: Path) -> list[Path]:
    """A run folder stands for its champion, and any other for the brains and runs in it."""
    if (folder / BEST_FILE).exists():
        return [folder]
    return [
        path
        for path in visible(folder)
        if ((path / BEST_FILE).exists() if path.is_dir() else path.suffix.lower() == ".json")
    ] or [folder]


def named_players(paths: Sequence[Path | None]) -> dict[str, "Player"]:
    from game.arena.loading import load_player

    check_count("the number of brains", len(paths), 0, MAX_CONTESTANTS)
    players: dict[str, Player] = {}
    for path in paths or [None]:
        stem = brain_name(path)
        names = [stem, *(f"{stem} ({copy})" for copy in range(2, len(paths) + 1))]
        players[next(name for name in names if name not in players)] = load_player(path)
    return players
