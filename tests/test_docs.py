import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest

from game.cli.app import COMMANDS, app

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * ("game.train" in code))
        for page in PAGES
        if (code := "".join(blocks(page, "python")))
    ],
)
def test_the_python_examples_run(page):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert len(names) > 1


@pytest.mark.parametrize("page", PAGES)
def test_every_command_parses_and_every_link_leads_somewhere(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        assert not re.search(r"&&|[&\\]$", line), "Windows PowerShell cannot run this"
        if line.startswith("dino "):
            words = takewhile(">".__ne__, shlex.split(line, comments=True)[1:])
            command, *_ = app.parse_args([*words], exit_on_error=False)
            assert command in COMMANDS.values()
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")
    ):
        file = PAGES[page].parent / (target or page)
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
