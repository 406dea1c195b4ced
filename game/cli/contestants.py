"""What `dino play` and `dino replay` share: named policies."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from brain.errors import check_count
from game.cli.paths import visible
from game.policies.paths import BEST_FILE, bundled_champion, policy_name
from game.world.challenges import changed_rules
from game.world.rules import CHROME

if TYPE_CHECKING:
    from game.policies.interface import Policy

MAX_CONTESTANTS = 100


def brains_in(folder: Path) -> list[Path]:
    """A run folder stands for its champion, and any other for the brains and runs in it."""
    from game.evaluation.entries import is_run_folder

    if is_run_folder(folder):
        return [folder]
    return [
        path
        for path in visible(folder)
        if (
            (path / BEST_FILE).exists()
            if path.is_dir()
            else path.suffix.lower() in (".json", ".onnx")
        )
    ] or [folder]


def named_policies(
    paths: Sequence[Path], sensors: str | None, game: Mapping[str, Any]
) -> dict[str, "Policy"]:
    """With no paths, the bundled champion for that game."""
    from game.policies.loading import load_policy

    check_count("the number of brains", len(paths), 0, MAX_CONTESTANTS)
    policies: dict[str, Policy] = {}
    for path in paths or [bundled_champion(changed_rules(CHROME, game))]:
        stem = policy_name(path)
        names = [stem, *(f"{stem} ({copy})" for copy in range(2, len(paths) + 1))]
        policies[next(name for name in names if name not in policies)] = load_policy(
            path, sensors if path.suffix.lower() == ".onnx" else None
        )
    return policies
