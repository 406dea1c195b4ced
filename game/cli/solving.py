"""What `dino mdp` and `dino grid` share: examples, methods, and the word on convergence."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from cyclopts import Parameter

from brain.errors import InputError

if TYPE_CHECKING:
    from brain.tabular import MDP, Solution

Method: TypeAlias = Annotated[
    Literal["exact", "value-iteration", "q-iteration", "q-learning"],
    Parameter(help="How the values are found."),
]


def example_named(source: str, examples: Collection[str]) -> str | None:
    """None if `source` is a file, which wins over an example of the same name."""
    name = source.lower().replace("_", "-")
    if Path(source).exists():
        return None
    if name not in examples:
        raise InputError(f"{source} is neither a file nor an example: {', '.join(examples)}")
    return name


def solved(mdp: "MDP", discount: float, method: Method, seed: int) -> "Solution":
    from brain import tabular

    match method:
        case "exact":
            return tabular.solve(mdp, discount)
        case "value-iteration":
            return tabular.value_iteration(mdp, discount)
        case "q-iteration":
            return tabular.q_value_iteration(mdp, discount)
        case "q-learning":
            return tabular.q_learning(mdp, discount, rng=seed)


def effort(solution: "Solution", method: Method) -> str:
    if method == "q-learning":
        verdict = "proven" if solution.converged else "not proven to be"
        return f"q-learning, {solution.sweeps:,} steps, {verdict} within 2% of exact"
    sweeps = f"{solution.sweeps:,} sweep{'s' * (solution.sweeps != 1)}"
    return f"{method}, {'converged' if solution.converged else 'NOT converged'} after {sweeps}"
