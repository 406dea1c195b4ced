"""Which file a `BRAIN` argument means."""

import re
from importlib.resources import files
from pathlib import Path
from stat import S_ISDIR

from brain.errors import InputError
from game.world.challenges import CHALLENGES
from game.world.rules import CHROME, Rules

BEST_FILE = "best.json"


def bundled_champion(rules: Rules) -> Path:
    """That of the challenge with these rules, or else that of Chrome's game."""
    names = [f"{name}-champion" for name, its in CHALLENGES.items() if its == rules != CHROME]
    return Path(str(files("dinoevo_assets") / f"{[*names, 'champion'][0]}.json"))


def policy_file(path: Path | None) -> Path:
    """The file itself, a run folder's best brain, or with no path the bundled champion."""
    if path is None:
        return bundled_champion(CHROME)
    try:
        is_folder = S_ISDIR(path.stat().st_mode)
    except FileNotFoundError:
        return path
    except (OSError, ValueError) as error:  # too long, say, or with a letter that no name may have
        reason = getattr(error, "strerror", error)
        raise InputError(f"cannot open {str(path)!r:.200}: {reason}") from None
    if is_folder and not (path / BEST_FILE).exists():
        raise InputError(f"{path} is a folder with no {BEST_FILE} in it")
    return path / BEST_FILE if is_folder else path


def policy_name(path: Path | None) -> str:
    """That of its file, or of its folder if it is a run's best."""
    file = policy_file(path).resolve()
    return (
        file.parent.name if file.name == BEST_FILE else re.sub(r"(?i)\.(json|onnx)$", "", file.name)
    )
