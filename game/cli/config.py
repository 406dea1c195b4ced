"""dino config"""

from game.cli.output import Output
from game.training.settings_file import commented_defaults


def config() -> None:
    """Print a settings file with every default and what it means."""
    Output().say(commented_defaults())
