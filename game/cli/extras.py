"""Optional packages."""

from importlib.util import find_spec

from brain.errors import InputError


def require(package: str, purpose: str) -> None:
    if find_spec(package) is None:
        raise InputError(f"{purpose} needs the {package} package: pip install {package}")
