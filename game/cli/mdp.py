"""dino mdp"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.text import Text

from brain.errors import InputError, check_count, check_number
from game.cli.flags import Json, Seed
from game.cli.output import Output, table_of
from game.cli.solving import Method, effort, example_named, solved

if TYPE_CHECKING:
    from brain.tabular import MDP, Solution

MAX_DISCOUNTS = 20
MOST_SHOWN_STATES, MOST_SHOWN_ACTIONS, MOST_SHOWN_OUTCOMES = 40, 20, 12


def mdp(
    model: str = "three-states",
    /,
    *,
    discount: str | None = None,
    method: Method = "exact",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Solve a Markov decision process, and compare its best actions across discounts.

    Args:
        model: A JSON file, or one-state, two-states or three-states.
        discount: One or several, as in 0,0.5,0.9. If left out, the file's own, or 0.95.
        seed: For q-learning.
    """
    from brain.tabular import MDP, MODELS, read_model

    output, discounts = Output(json), None if discount is None else _discounts(discount)
    example = example_named(model, MODELS)
    process = MDP.from_transitions(MODELS[example]) if example else read_model(model)
    solutions = {
        each: solved(process, each, method, seed) for each in discounts or [process.discount]
    }
    _show_model(process, solutions, output)
    _show_winners(process, solutions, output)
    if len(process) > MOST_SHOWN_STATES:
        output.say(
            f"These are the first {MOST_SHOWN_STATES} of {len(process):,} states; --json has all."
        )
    for each, solution in solutions.items():
        output.say(f"Discount {each}: {effort(solution, method)}.")
    if json:
        runs = [
            {"discount": each, "sweeps": found.sweeps, "converged": found.converged}
            | {"v": found.v.tolist(), "q": [row.tolist() for row in found.q]}
            | {"best_actions": [found.best_actions(state) for state in range(len(process))]}
            for each, found in solutions.items()
        ]
        output.result({"states": [process.name(s) for s in range(len(process))], "runs": runs})


def _discounts(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise InputError(f"--discount must be numbers, as in 0,0.5,0.9, not {text!r}") from None
    check_count("the number of discounts", len(numbers), 1, MAX_DISCOUNTS)
    return [check_number("a discount", number, 0, 1) for number in numbers]


def _show_model(mdp: "MDP", solutions: Mapping[float, "Solution"], output: Output) -> None:
    from brain.tabular.grids import short

    headings = ["Chance", "Reward", *(f"Q at {discount}" for discount in solutions)]
    table = table_of(["State", "Action", "Next"], headings)
    for state, actions in enumerate(mdp.transitions()[:MOST_SHOWN_STATES]):
        name = mdp.label(state)
        if not actions:
            table.add_row(name, "terminal")
        for action, outcomes in enumerate(actions[:MOST_SHOWN_ACTIONS]):
            lines = [
                (mdp.label(to), f"{p:g}", f"{r:g}") for to, p, r in outcomes[:MOST_SHOWN_OUTCOMES]
            ]
            lines += [("...", "", "")] * (len(outcomes) > MOST_SHOWN_OUTCOMES)
            values = [
                Text(f"* {short(found.q[state][action])}", "bold green")
                if action in found.best_actions(state)
                else short(found.q[state][action])
                for found in solutions.values()
            ]
            columns = ("\n".join(column) for column in zip(*lines, strict=True))
            table.add_row("" if action else name, mdp.label(state, action), *columns, *values)
        if len(actions) > MOST_SHOWN_ACTIONS:
            table.add_row("", "...")
    output.show(table)


def _show_winners(mdp: "MDP", solutions: Mapping[float, "Solution"], output: Output) -> None:
    table = table_of(["State", *(f"Best at {discount}" for discount in solutions), ""])
    for state in range(min(len(mdp), MOST_SHOWN_STATES)):
        winners = [
            ", ".join(mdp.label(state, a) for a in found.best_actions(state)) or "-"
            for found in solutions.values()
        ]
        note = Text("changes", "yellow") if len(set(winners)) > 1 else ""
        table.add_row(mdp.label(state), *winners, note)
    output.show(table)
