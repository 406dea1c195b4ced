"""Where the user's Chrome, Chromium or Brave is. Edge has no dino game."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from brain.errors import InputError

_COMMANDS = ("google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser")
_BRAVE_COMMANDS = ("brave-browser", "brave-browser-stable", "brave")
_MAC_APPS = ("Google Chrome", "Chromium", "Brave Browser")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
)


def find_browser(wanted: str | None = None) -> str:
    for candidate in [wanted] if wanted else _usual_places():
        if found := shutil.which(candidate):
            return found
    if wanted:
        raise InputError(f"--browser {wanted} is not a program that can be run")
    raise InputError("found no Chrome, Chromium or Brave: install one, or name it with --browser")


def _usual_places() -> Iterator[str]:
    yield from (*_COMMANDS, "/opt/google/chrome/chrome", *_BRAVE_COMMANDS)
    for app in _MAC_APPS:
        for folder in (Path("/Applications"), Path("~/Applications").expanduser()):
            yield str(folder / f"{app}.app/Contents/MacOS/{app}")
    for program in _WINDOWS_PROGRAMS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if variable in os.environ:
                yield str(Path(os.environ[variable], program))
