"""Where the user's Chrome, Chromium or Edge is."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from brain.errors import InputError

_COMMANDS = ("google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser")
_EDGE_COMMANDS = ("microsoft-edge", "microsoft-edge-stable", "msedge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_browser(wanted: str | None = None) -> str:
    for candidate in [wanted] if wanted else _usual_places():
        if found := shutil.which(candidate):
            return found
    if wanted:
        raise InputError(f"--browser {wanted} is not a program that can be run")
    raise InputError("found no Chrome, Chromium or Edge: install one, or name it with --browser")


def _usual_places() -> Iterator[str]:
    yield from (*_COMMANDS, "/opt/google/chrome/chrome", *_EDGE_COMMANDS)
    for app in _MAC_APPS:
        for folder in (Path("/Applications"), Path("~/Applications").expanduser()):
            yield str(folder / f"{app}.app/Contents/MacOS/{app}")
    for program in _WINDOWS_PROGRAMS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if variable in os.environ:
                yield str(Path(os.environ[variable], program))
