"""dino teach"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from brain.errors import InputError
from game.cli.evaluate import report
from game.cli.flags import Json, Seed, whole
from game.cli.output import Output, quoted
from game.cli.paths import expanded, visible
from game.cli.writing import Force, reserved
from game.training.settings import Settings

COURSES, FRAMES = 200, 20_000


def teach(
    *traces: Path,
    out: Path = Path("taught.json"),
    sensors: str = "default",
    derive: Annotated[list[str] | None, Parameter(metavar="FORMULA", json_list=False)] = None,
    hidden: str = "8,8",
    activation: str = "leaky_relu",
    epochs: Annotated[int, whole(1, 10_000)] = 600,
    seed: Seed = 0,
    force: Force = False,
    json: Json = False,
) -> None:
    """Fit a brain to recorded play by backpropagation, and see how well it then plays.

    Args:
        traces: Trace files or folders of them, as `dino play --traces` keeps.
        out: A new file for the brain.
        sensors: What the brain is told, as for `dino train`.
        derive: One more sensor, written as name = formula. It can be repeated.
        hidden: Sizes of the hidden layers, as in 16,16, or none.
        activation: Of the hidden layers.
        epochs: Each is 4,000 steps of SGD. Every 60 make one fit, and the best player is kept.
        seed: For the first weights and the order of samples.
    """
    from game.evaluation.survival import evaluate_policy, unseen_courses
    from game.evaluation.traces import read_trace
    from game.training import teaching

    shape = {"sensors": sensors, "derive": derive or (), "hidden": hidden, "activation": activation}
    output, spec = Output(json), Settings.from_values(shape).mlp_spec
    files = expanded(traces, _traces_in)
    if not files:
        raise InputError("there are no traces to learn from; `dino play --traces DIR` keeps yours")
    with reserved(out, force), output.console.status("Learning"):
        lessons = teaching.lessons_from(map(read_trace, files), spec.sensors)
        brain = teaching.teach(lessons, spec, epochs, seed)
        brain.save(out)
        agreement = teaching.agreement(brain, lessons)
        result = evaluate_policy(brain, unseen_courses(0, COURSES, None, brain.rules), FRAMES)
    output.say(f"It agrees with the player on {agreement:.1%} of {len(lessons.actions):,} frames.")
    report(result, output)
    if any(deaths.speed >= int(lessons.fastest) for deaths in result.deaths) and (
        lessons.fastest < brain.rules.top_speed
    ):
        output.say(
            f"The traces end at speed {lessons.fastest:.1f} of {brain.rules.top_speed:g}, so it "
            "has to guess at what comes later. Longer games would teach it more."
        )
    output.say(f"It is in {out}")
    output.say(f"Next: dino replay {quoted(out)}")
    output.say(f"      dino train --from {quoted(out)}")
    output.result({"brain": str(out), "agreement": agreement, "evaluation": result})


def _traces_in(folder: Path) -> list[Path]:
    return [path for path in visible(folder) if path.name.lower().endswith(".json.gz")]
