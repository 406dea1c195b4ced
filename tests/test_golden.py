"""Results that a change of structure must keep, bit for bit.

A change to how training works may change the champions: then run this file with UPDATE_GOLDEN=1.
What a stored policy achieves never changes.
"""

import csv
import hashlib
import json
import os
from pathlib import Path

import pytest

GOLDEN = Path(__file__).parent / "data/golden.json"
SMALL = "--population 60 --drills 16 --generations 6"
RUNS = [
    "--seed 1 --generations 6",
    f"--seed 2 {SMALL} --restart 2",
    f"--seed 3 {SMALL} --strategy es",
    f"--seed 4 {SMALL} --preset classic",
    f"--seed 5 {SMALL} --preset top-two",
    f"--seed 6 {SMALL} --selection tournament --crossover per-parameter",
    f"--seed 7 {SMALL} --hidden 20,19 --activation tanh",
    f"--seed 8 {SMALL} --hidden 5,33 --activation softplus",
    f"--seed 9 {SMALL} --hidden 24 --activation softmax",
    f"--seed 10 {SMALL} --hidden none --noise 0.05 --sensors next_width,default,time_to_contact",
    f"--seed 11 {SMALL} --delay 200 --jitter 33 --sensors default",
    f"--seed 12 {SMALL} --delay 50 --noise 0.01 --gap-coefficient 0.1 --sensors default",
]
STORED = [
    "run/best.json",
    "run/start.json --hz mixed --noise 0.02",
    "run/start.json --hz 144 --delay 20 --jitter 10",
    "sweep/brains/8a9b6c40d1bc5349.json --hz 30",
    "q-table.json --hz mixed",
    "q-table.json --noise 0.01 --delay 17",
]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def check(name, found, may_change=True):
    golden = json.loads(GOLDEN.read_text())
    if os.environ.get("UPDATE_GOLDEN") and (may_change or name not in golden):
        golden[name] = found
        GOLDEN.write_text(json.dumps(golden, indent=1) + "\n")
    assert found == golden[name]


@pytest.mark.parametrize("flags", RUNS)
def test_a_seed_gives_its_champion_and_history(dino, flags):
    steps = dino("train", *flags.split(), "--hz", "mixed", "--out", "run", "--json").json()[
        "agent_steps"
    ]
    weights = json.loads(Path("run/best.json").read_text())["weights"]
    history = [row[:13] for row in csv.reader(Path("run/history.csv").read_text().splitlines())]
    check(
        f"train {flags}", {"steps": steps, "champion": digest(weights), "history": digest(history)}
    )


def test_a_seed_gives_its_q_table(dino):
    flags = "--seed 1 --steps 2000000 --hz mixed --noise 0.002 --delay 17"
    steps = dino("qlearn", *flags.split(), "--json").json()["agent_steps"]
    rows = json.loads(Path("q-table.json").read_text())["rows"]
    check(f"qlearn {flags}", {"steps": steps, "rows": digest(rows)})


@pytest.mark.parametrize("words", STORED)
def test_a_stored_policy_keeps_its_results(dino, data, words):
    file, *flags = words.split()
    found = dino("eval", data / "formats-1" / file, *flags, "--courses", 100, "--json").json()
    results = {"survived": found["survived"], "score": found["score"]["mean"]}
    check(f"eval {words}", results | {"deaths": digest(found["deaths"])}, may_change=False)
