"""Opening a player of either kind."""

from pathlib import Path

from brain.files import format_of
from game.arena import tables
from game.arena.brains import Brain
from game.arena.files import brain_file


def load_player(path: Path | None) -> Brain | tables.QTable:
    file = brain_file(path)
    return tables.QTable.load(file) if format_of(file) == tables.FORMAT else Brain.load(file)
