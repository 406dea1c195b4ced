"""dino grid"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter
from rich.text import Text

from game.cli.flags import Json, Seed, Switch, check_picture
from game.cli.output import Output, printable
from game.cli.solving import Method, effort, example_named, solved
from game.cli.windows import open_window
from game.cli.writing import Force, reserved

if TYPE_CHECKING:
    from brain.tabular import Grid, Solution

MOST_BOXES, MOST_ARROWS = 1000, 20_000


def grid(
    world: str = "5x3",
    /,
    *,
    discount: float | None = None,
    slip: float | None = None,
    step_cost: float | None = None,
    terminal_goal: Annotated[bool | None, Parameter(negative="--no-terminal-goal")] = None,
    terminal_pits: Switch = False,
    bump: Annotated[bool | None, Parameter(negative="--no-bump")] = None,
    method: Method = "exact",
    seed: Seed = 0,
    plot: Path | None = None,
    force: Force = False,
    watch: Switch = False,
    json: Json = False,
) -> None:
    """Solve a grid world and print its policy, or watch a dino learn it.

    Args:
        world: 4x3, 5x3, 10x5, 10x5-slippery, or a file of rewards (# is a wall, [-1] an exit).
        discount: What a reward one step later counts for. If left out, the world's own, or 0.95.
        slip: The chance of slipping to each side, up to 0.5.
        step_cost: What every move costs.
        terminal_goal: A positive reward ends the walk.
        terminal_pits: A negative reward ends the walk.
        bump: A slip towards a wall or an edge stays in place, and does not go ahead.
        seed: For q-learning and --watch.
        plot: Draw it into this PNG or SVG file.
        watch: Open a window in which values spread as the dino explores.
    """
    from brain.tabular import GRIDS, read_grid

    output, example = Output(json), example_named(world, GRIDS)
    if plot:
        check_picture(plot)
    cells = GRIDS[example] if example else read_grid(world)
    flags: dict[str, Any] = {
        "discount": discount,
        "slip": slip,
        "step_cost": step_cost,
        "terminal_goal": terminal_goal,
        "exits": cells.exits | (cells.rewards < 0) if terminal_pits else None,
        "bump": bump,
    }
    cells = replace(cells, **{name: value for name, value in flags.items() if value is not None})
    title = printable(f"{Path(world).name}: {_rules(cells)}")
    with reserved(plot, force) if plot else nullcontext():
        solution = solved(cells.mdp, cells.discount, method, seed)
        _show(cells, solution, output)
        output.say(f"{title}; {effort(solution, method)}.")
        if plot:
            from game.charts.grid import plot_grid

            plot_grid(plot, cells, solution, title)
            output.say(f"Wrote {plot}")
    if watch:
        from game.ui.scenes.grid_world import GridWorld

        open_window(
            lambda shell: GridWorld(shell, cells, cells.discount, seed), "; --plot needs none"
        )
    if json:
        values = solution.v.reshape(cells.rewards.shape).astype(object)
        values[cells.walls] = None
        facts = {"sweeps": solution.sweeps, "converged": solution.converged}
        output.result(facts | {"policy": cells.arrows(solution), "v": values.tolist()})


def _rules(grid: "Grid") -> str:
    return (
        f"discount {grid.discount:.15g}, slip {grid.slip:g}"
        + " with bumps" * bool(grid.bump and grid.slip)
        + f", step cost {grid.step_cost:g}" * bool(grid.step_cost)
        + ", terminal goal" * grid.terminal_goal
    )


def _show(grid: "Grid", solution: "Solution", output: Output) -> None:
    """A box for each cell, in as many blocks of columns as the terminal needs."""
    from rich.box import SQUARE
    from rich.table import Column, Table

    from brain.tabular.grids import ARROWS, EXIT, STAY, WALL, short

    if grid.rewards.size > MOST_ARROWS:
        output.say(f"{grid.rewards.size:,} cells are too many to print; use --plot or --json.")
        return
    arrows = grid.arrows(solution)
    if not output.console.encoding.startswith("utf"):
        arrows = [row.translate(str.maketrans(ARROWS + STAY + EXIT, "<>^v@x")) for row in arrows]
    styles = [["green" if r > 0 else "red" if r < 0 else "" for r in row] for row in grid.rewards]
    if grid.rewards.size > MOST_BOXES:
        for marks in map(zip, arrows, styles):
            output.console.print(Text.assemble(*marks), soft_wrap=True)
        return
    values = solution.v.reshape(grid.rewards.shape)
    boxes = [
        [
            [WALL * 4] * 3
            if grid.walls[y, x]
            else [
                arrows[y][x],
                f"{reward:+g}" if reward else "0",
                "exit" if grid.ends[y, x] else short(values[y, x]),
            ]
            for x, reward in enumerate(row)
        ]
        for y, row in enumerate(grid.rewards)
    ]
    width = max(len(line) for row in boxes for box in row for line in box)
    padding = int((width + 3) * grid.width < output.console.width)
    fitting = max(1, (output.console.width - 1) // (width + 1 + 2 * padding))
    for left in range(0, grid.width, fitting):
        shown = range(left, min(left + fitting, grid.width))
        columns = [Column(f"x={x}", justify="center", width=width) for x in shown]
        table = Table(
            *columns,
            box=SQUARE,
            show_lines=True,
            show_header=fitting < grid.width,
            padding=(0, padding),
        )
        for row, row_styles in zip(boxes, styles, strict=True):
            table.add_row(*(Text("\n".join(row[x]), row_styles[x]) for x in shown))
        output.console.print(table)
    output.say("Each cell has its best action, its reward and its value.")
