"""Run every benchmark, or those named, and bring their sections of docs/performance.md up to date.

Each module's docstring is its title and method. Each runs in a process of its own.
"""

import ast
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = (
    "kernel",
    "training",
    "peers",
    "neat_peer",
    "graphs",
    "challenges",
    "records",
    "scale",
    "window",
    "tournament",
    "python_api",
    "library",
    "tabular",
    "q_dino",
    "experiments",
    "browser",
)
PACKAGES = (
    "dinoevo",
    "numba",
    "numpy",
    "scipy",
    "jax",
    "evosax",
    "neat-python",
    "gymnasium",
    "pymdptoolbox",
)


PAGE = Path(__file__).parents[1] / "docs/performance.md"


def machine():
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    vectors = next((name for name in ("avx512f", "avx2") if name in cpu), "other vectors")
    cores, packages = len(os.sched_getaffinity(0)), ", ".join(f"{p} {version(p)}" for p in PACKAGES)
    hardware = f"{cores} cores of {model[1] if model else platform.machine()}, with {vectors}"
    return f"Measured on {hardware}; Python {platform.python_version()}, {packages}."


def method(part):
    source = Path(__file__).with_name(f"{part}.py").read_text("utf-8")
    return ast.get_docstring(ast.parse(source))


def title(section):
    return section.partition("\n")[0]


def main(parts):
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")
    for part in parts:
        command = [sys.executable, Path(__file__).with_name(f"{part}.py")]
        rows = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        table = f"| Measure | Result | Target |\n|---|---|---|\n{rows}"
        print(table, flush=True)
        introduction, *stored = PAGE.read_text("utf-8").split("\n## ")
        sections = {
            title(each): each for each in (*stored, f"{method(part)}\n\n{table}\n{machine()}\n")
        }
        order = [name for name in map(title, map(method, PARTS)) if name in sections]
        PAGE.write_text("\n## ".join([introduction, *map(sections.get, order)]), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
