"""Run every benchmark, or those named, and print docs/performance.md.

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
PACKAGES = ("numba", "numpy", "scipy", "jax", "evosax", "neat-python", "gymnasium", "pymdptoolbox")


def introduction():
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    vectors = next((name for name in ("avx512f", "avx2") if name in cpu), "other vectors")
    cores, packages = len(os.sched_getaffinity(0)), ", ".join(f"{p} {version(p)}" for p in PACKAGES)
    return f"""# Performance

This page is the output of one command, which needs Linux and takes about 35 minutes. Name parts,
as in `run.py kernel scale`, to run only those. A shared machine's speed drifts by 10% to 20% over
minutes, and by up to two times between days, so every ratio comes from one run.

```sh
pip install ".[bench]" && xvfb-run -s "-screen 0 1600x900x24" python benchmarks/run.py
```

- Hardware: {cores} cores of {model[1] if model else platform.machine()}, with {vectors}.
- Software: Python {platform.python_version()}, {packages}."""


def main(parts):
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")
    print(introduction())
    failed = []
    for part in parts:
        file = Path(__file__).with_name(f"{part}.py")
        print(f"\n## {ast.get_docstring(ast.parse(file.read_text('utf-8')))}\n")
        print("| Measure | Result | Target |\n|---|---|---|", flush=True)
        if subprocess.run([sys.executable, file]).returncode:
            print("| The rest of this part | did not run | |")
            failed.append(part)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
