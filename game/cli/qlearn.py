"""dino qlearn"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from brain.errors import check_number
from game.cli.flags import GameFlags, Hz, Json, Seed, Threads, whole
from game.cli.output import Output, ending_with, quoted
from game.cli.writing import Force, reserved
from game.world.challenges import changed_rules, hz_text
from game.world.rules import CHROME

if TYPE_CHECKING:
    from game.training.qlearning import Round


def qlearn(
    *,
    out: Path = Path("q-table.json"),
    steps: Annotated[int, whole(1, 10**12)] = 100_000_000,
    seed: Seed = 0,
    discount: float = 0.95,
    epsilon: float = 0.005,
    rate_decay: float = 0.05,
    hz: Hz = None,
    threads: Threads = None,
    force: Force = False,
    json: Json = False,
    game: GameFlags = None,
) -> None:
    """Learn the game by Q-learning, with a table in place of a network.

    Args:
        out: A new file for the table.
        steps: Stop at mastery, or after so many steps of learning, rounded up to a million.
        seed: One seed gives one table.
        discount: What a crash one frame later counts for.
        epsilon: The share of actions that are random.
        rate_decay: The n-th try of an action has the rate 1 / (1 + (n - 1) * this).
    """
    from game.training.qlearning import Recipe, rounds

    output, rules = Output(json), changed_rules(CHROME, game or {})
    shares = {"--discount": discount, "--epsilon": epsilon, "--rate-decay": rate_decay}
    recipe = Recipe(*(check_number(flag, value, 0, 1) for flag, value in shares.items()))
    learning, done = rounds(recipe, seed, hz_text(hz), rules, threads), list["Round"]()
    with (
        reserved(out, force),
        ending_with(lambda: _conclude(done, out, output)),
        output.console.status("Learning"),
    ):
        for latest in learning:
            if not done or latest.best is not done[-1].best:
                latest.best.save(out)
                output.say(
                    f"{latest.learning_steps / 1e6:.0f} M steps: survived {latest.validation}"
                )
            done[:] = [latest]
            if latest.mastered or latest.learning_steps >= steps:
                break


def _conclude(done: list["Round"], out: Path, output: Output) -> None:
    from game.training.validation import mastered_on

    if not done:
        return
    last = done[-1]
    spent = f"after {last.learning_steps / 1e6:,.0f} M steps of learning"
    if last.mastered:
        output.say(f"{mastered_on(last.validation.hz)}, {spent}.", "bold green")
    else:
        output.say(f"Stopped {spent}, short of mastery.", "bold")
    output.say(f"The best table survived {last.validation} fresh courses. It is in {out}")
    output.say(f"Next: dino eval {quoted(out)}")
    output.say(f"      dino replay {quoted(out)}")
    counts = {"learning_steps": last.learning_steps, "agent_steps": last.agent_steps}
    output.result(
        counts | {"mastered": last.mastered, "best": str(out), "validation": last.validation}
    )
