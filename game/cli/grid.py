"""dino grid"""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from game.cli.flags import Json, Seed, Switch, check_picture
from game.cli.output import Output
from game.cli.solving import Method, effort, example_named, solved
from game.cli.windows import open_window

if TYPE_CHECKING:
    from brain.tabular import Grid, Solution

MOST_BOXES, MOST_ARROWS = 1000, 20_000


def grid(
    world: str = "5x3",
    /,
    *,
    discount: float = 0.95,
    slip: float | None = None,
    terminal_goal: Switch = False,
    method: Method = "exact",
    seed: Seed = 0,
    plot: Path | None = None,
    watch: Switch = False,
    json: Json = False,
) -> None:
    """Solve a grid world and print its policy, or watch a dino learn it.

    Args:
        world: A table of rewards in a text or CSV file, or 5x3, 10x5 or 10x5-slippery.
        discount: What a reward one step later counts for.
        slip: The chance of slipping to each side, up to 0.5.
        terminal_goal: A positive reward ends the walk.
        seed: For q-learning and --watch.
        plot: Draw it into this PNG or SVG file.
        watch: Open a window in which values spread as the dino explores.
    """
    from brain.tabular import GRIDS, Grid, read_grid

    output, example = Output(json), example_named(world, GRIDS)
    if plot:
        check_picture(plot)
    given = GRIDS[example] if example else read_grid(world)
    cells = Grid(given.rewards, given.slip if slip is None else slip, terminal_goal)
    solution = solved(cells.mdp, discount, method, seed)
    title = (
        f"{Path(world).name}: discount {discount}, slip {cells.slip:g}"
        + ", terminal goal" * terminal_goal
    )
    _show(cells, solution, output)
    output.say(f"{title}; {effort(solution, method)}.")
    if plot:
        from game.charts.grid import plot_grid

        plot_grid(plot, cells, solution, title)
        output.say(f"Wrote {plot}")
    if watch:
        from game.ui.scenes.grid_world import GridWorld

        open_window(lambda shell: GridWorld(shell, cells, discount, seed), "; --plot needs none")
    if json:
        values = solution.v.reshape(cells.rewards.shape).tolist()
        facts = {"sweeps": solution.sweeps, "converged": solution.converged}
        output.result(facts | {"policy": cells.arrows(solution), "v": values})


def _show(grid: "Grid", solution: "Solution", output: Output) -> None:
    """A box for each cell, in as many blocks of columns as the terminal needs."""
    from rich.box import SQUARE
    from rich.table import Column, Table

    from brain.tabular.grids import ARROWS, STAY, short

    if grid.rewards.size > MOST_ARROWS:
        output.say(f"{grid.rewards.size:,} cells are too many to print; use --plot or --json.")
        return
    arrows = grid.arrows(solution)
    if not output.console.encoding.startswith("utf"):
        arrows = [row.translate(str.maketrans(ARROWS + STAY, "<>^v@")) for row in arrows]
    styles = [["green" if r > 0 else "red" if r < 0 else "" for r in row] for row in grid.rewards]
    if grid.rewards.size > MOST_BOXES:
        for marks in map(zip, arrows, styles):
            output.console.print(Text.assemble(*marks), soft_wrap=True)
        return
    values = solution.v.reshape(grid.rewards.shape)
    boxes = [
        [
            [arrows[y][x], f"{reward:+g}" if reward else "0", short(values[y, x])]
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
