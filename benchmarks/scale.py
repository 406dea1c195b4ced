"""Every feature, at a usual size and at ten times that

Processor time on one core, inside a process that has already done the job once, so imports and
compiling are left out. Each job also runs at a tenth of the usual size, and *growth* is the cost of
the second step in size over that of the first. No fixed cost hides in it: it is 10 for work in
proportion to N, and 100 for work in proportion to its square. The target is one and a half times
the growth of the job, which for training and play is that of the steps played. A frame of the
window should hardly depend on N, so there the target is for the plain ratio. Memory is what the
largest job adds at its peak. The first rows are whole processes, and so show start-up.

The sizes take turns, and each counts with the better of two times. Growth still divides by a small
difference, so it varies much between runs.
"""

import gc
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from common import dino, one_core, row

STARTS = ("--help", "info", "eval --courses 1", "grid 4x3")
LEEWAY, FRAME_LEEWAY = 1.5, 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    work: float


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def cost(prepare, size):
    """`prepare(size)` gives the job. That may return how much work it was, if not `size`."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        job = prepare(size)
        gc.collect()
        Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
        before, start = megabytes("VmRSS"), time.process_time()
        work = job()
        spent = time.process_time() - start
        os.chdir(Path(folder).parent)
    return Cost(spent, megabytes("VmHWM") - before, work or size)


def growing(label, size, prepare):
    cost(prepare, size // 10)
    rounds = [[cost(prepare, n) for n in (size // 10, size, 10 * size)] for _ in range(2)]
    tenth, usual, large = map(min, *rounds)
    growth = (large.seconds - usual.seconds) / (usual.seconds - tenth.seconds)
    target = LEEWAY * (large.work - usual.work) / (usual.work - tenth.work)
    result = f"{usual.seconds:.2f} to {large.seconds:.2f} s, growth {growth:.0f}"
    result += f"; {max(0, rounds[0][-1].megabytes):.0f} MB"
    row(f"{label}, N = {size:,} to {10 * size:,}", result, f"{target:.0f}", 0 < growth <= target)


def steady(label, size, prepare):
    """The job is some frames, and returns their number."""
    usual, large = (
        1000 * c.seconds / c.work for c in (cost(prepare, n) for n in (size, 10 * size))
    )
    result = f"{usual:.1f} to {large:.1f} ms a frame: {large / usual:.1f}x"
    is_met = large <= FRAME_LEEWAY * usual
    row(f"{label}, N = {size:,} to {10 * size:,}", result, f"{FRAME_LEEWAY}x", is_met)


def main(words):
    """With `words`, only the rows that have one of them."""
    for command in STARTS if not words else ():
        run = min((dino(*command.split()) for _ in range(2)), key=lambda run: run.seconds)
        row(f"`dino {command}`", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB")

    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    import scale_jobs
    import scale_window

    for measure, jobs in (
        (growing, scale_jobs.JOBS),
        (growing, scale_window.JOBS),
        (steady, scale_window.FRAMES),
    ):
        for label, size, prepare in jobs:
            if not words or any(word in label for word in words):
                measure(label, size, prepare)


if __name__ == "__main__":
    with one_core():
        main(sys.argv[1:])
