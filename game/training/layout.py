"""The files in a run's folder."""

from pathlib import Path

SETTINGS_FILE, CHECKPOINT_FILE, START_FILE = "settings.toml", "checkpoint.npz", "start.json"


def winner_file(folder: Path, generation: int) -> Path:
    """Where a run keeps the fittest brain of one generation."""
    return folder / "generations" / f"{generation:04}.json"
