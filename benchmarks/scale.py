"""Commands, at a usual size and at ten times that

Whole processes with a warm cache, on all cores: seconds and peak memory. Start-up is part of both,
so a ratio is often far below 10. Training is compared by the steps that it played. The long
course is one that the champion survives.
"""

import json
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from common import dino, row

TRAIN = "train --seed 94001 --json"
GROWING = {
    f"{TRAIN} --generations 10 --population {{}}": (10, 200, 2000, 10_000),
    f"{TRAIN} --population 20 --generations {{}}": (100,),
    f"{TRAIN} --generations 10 --hidden none --population {{}}": (200,),
    f"{TRAIN} --generations 10 --hidden 64,64 --population {{}}": (200,),
    f"{TRAIN} --generations 10 --challenge human --noise 0.02 --population {{}}": (200,),
    "eval --courses {}": (1000,),
    "eval --hz 144 --courses {}": (1000,),
    "eval --courses 1 --seed 1 --frames {}": (1_000_000,),
    "eval --traces NEW --courses {}": (5,),
    "teach traces --out NEW --epochs {}": (300,),
    "replay --record clip.gif --seconds {}": (3,),
    "qlearn --out NEW --hz 144 --steps {}": (5_000_000,),
    "grid --slip 0.025 grid-{}.csv": (10_000,),
    "mdp model-{}.json": (5000,),
    "plot run-{}": (100,),
}
FIXED = ("--help", "config", "info", "export --out NEW", "export --format onnx --out NEW")


def make_inputs():
    rng = np.random.default_rng(0)
    for cells in (10_000, 100_000):
        rewards = rng.choice([0, -10], (100, cells // 100), p=[0.9, 0.1])
        rewards[-1, 0] = 100
        np.savetxt(f"grid-{cells}.csv", rewards, "%d", ",")
    for states in (5000, 50_000):
        targets = rng.integers(states, size=(states, 3, 2)).tolist()
        model = [
            [[[to, 0.5, to % 7 - 3] for to in action] for action in state] for state in targets
        ]
        Path(f"model-{states}.json").write_text(json.dumps(model))
    for generations in (100, 1000):
        flags = "--generations", generations, "--out", f"run-{generations}"
        dino("train", "--population", 2, "--drills", 0, *flags)
    dino("eval", "--courses", 3, "--traces", "traces")


def measure(command):
    return dino(*command.replace("NEW", f"new-{len(list(Path().iterdir()))}").split())


def main():
    with ProcessPoolExecutor(1) as pool:  # so that this process stays small
        pool.submit(make_inputs).result()
    for command in FIXED:
        run = min((measure(command) for _ in range(3)), key=lambda run: run.seconds)
        row(
            f"`dino {command.removesuffix(' --out NEW')}`",
            f"{run.seconds:.2f} s, {run.megabytes:.0f} MB",
        )
    for command, sizes in GROWING.items():
        measure(command.format(sizes[0]))
        for size in sizes:
            small, large = (measure(command.format(n)) for n in (size, 10 * size))
            job = 10
            if command.startswith(TRAIN):
                job = max(
                    job, json.loads(large.out)["agent_steps"] / json.loads(small.out)["agent_steps"]
                )
            growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
            shown = command.replace(TRAIN, "train").replace(" --out NEW", "").format("N")
            result = f"{small.seconds:.1f} to {large.seconds:.1f} s, "
            result += f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
            row(
                f"`dino {shown}`, N = {size:,} to {10 * size:,}",
                result,
                f"{job:.0f}x",
                growth <= job,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
