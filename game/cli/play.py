"""dino play"""

from pathlib import Path
from typing import Annotated

from brain.errors import InputError
from game.cli.contestants import brains_in, named_policies
from game.cli.flags import GameFlags, Sensors, Switch, whole
from game.cli.paths import expanded
from game.cli.windows import open_window
from game.limits import MAX_SEED


def play(
    *brains: Path,
    alone: Switch = False,
    seed: Annotated[int | None, whole(0, MAX_SEED)] = None,
    traces: Path | None = None,
    sensors: Sensors = None,
    game: GameFlags = None,
) -> None:
    """Play the game yourself, against brains on the same course.

    Args:
        brains: Brain files, run folders, or folders of them. Else the game's bundled champion.
        alone: Play with no rival.
        seed: Play this course every time.
        traces: Keep each of your runs in this folder, for `dino replay` and `dino teach`.
    """
    from game.policies.interface import common_rules
    from game.ui.scenes.play import Play

    if alone and brains:
        raise InputError("--alone does not go with brains to race")
    rivals = {} if alone else named_policies(expanded(brains, brains_in), sensors, game or {})
    rules = common_rules(list(rivals.values()), game or {})
    if traces:
        traces.mkdir(parents=True, exist_ok=True)
    open_window(lambda shell: Play(shell, rivals, rules, seed, traces))
