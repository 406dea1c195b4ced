"""Act three: the population lines up by fitness, and those who will have children step out."""

from functools import partial

from pygame import FRect

from game.training.stages import NEW_STARTS, Origin
from game.ui import theme
from game.ui.acts import podium
from game.ui.acts.act import LOWER_HEIGHT, Act, View, pausing
from game.ui.canvas import Canvas, columns, take_bottom, take_top
from game.ui.lab.brood import Brood
from game.ui.lab.milestones import Milestone
from game.ui.lab.pacing import Tempo
from game.ui.panels.deaths import draw_deaths
from game.ui.panels.line_up import LineUp
from game.ui.sprites import put_sprite
from game.ui.timing import phase
from game.ui.words import counted, ordinal, points, rounded
from game.world.unfolding import score

SORTING, STEPPING_OUT = (0.06, 0.28), (0.36, 0.54)  # shares of the act
MAKING_ROOM = (0.3, 0.42)
HINT = (
    "Each bar is a dino, as tall as its fitness. The chosen step out, with their fitness and how "
    "many children they have. A green dot marks an elite, which also lives on unchanged."
)
RULES = {
    "truncation": "Only the fittest become parents, drawn by lot for each child.",
    "top-two": "Only the best two become parents.",
    "tournament": "Each parent is the fittest of a few drawn at random.",
    "proportional": "The fitter a dino, the greater its chance to be a parent.",
    "hall-of-fame": "The best so far and the best of today become parents.",
    "neat": "The fittest of each species become parents.",
}


class SelectionAct(Act):
    title = "Selection"
    purpose = "The dinos line up by fitness. The fittest become parents, and the rest die out."
    seconds = (8.0, 2.4)

    def __init__(self, brood: Brood, tempo: Tempo, picked: int | None = None) -> None:
        super().__init__(brood.old, tempo, picked)
        self.brood = brood

    @property
    def is_news(self) -> bool:
        return self._crowning is not None and not self.is_full

    @property
    def caption(self) -> str:
        brood, size = self.brood, self.generation.size
        if self._crowning and self.is_news:
            return self._crowning.sentence
        if self.progress < STEPPING_OUT[0] and self.is_full:
            return f"All {size:,} line up by fitness, with the fittest on the left."
        if brood.new.report.origin is not Origin.PARENTS:
            return NEW_STARTS[brood.new.report.origin]
        if not brood.has_parents:
            if len(brood.chosen) == 1:
                return "The fittest brain becomes the centre, around which all the next are drawn."
            return "No one dino is a parent here: the better half pull one central brain their way."
        parents, elites = int((brood.children > 0).sum()), int(brood.lives_on.sum())
        settings = brood.new.report.settings
        rule = RULES.get(settings.strategy, RULES[settings.selection])
        also = f", and {elites:,} live{'s' * (elites == 1)} on unchanged" * bool(elites)
        rest = f" The other {size - len(brood.chosen):,} die out."
        outcome = f"Here {parents:,} will have children{also}."
        if not self.is_full:
            return f"{outcome}{rest * (size > len(brood.chosen))}"
        return f"{rule} {outcome}{rest * (size > len(brood.chosen))}"

    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None:
        row, top = take_bottom(rect, 104 if canvas.large else LOWER_HEIGHT - 44)
        if "deaths" in view.panels and not canvas.large:
            row, deaths = columns(row, [600, 330])
            draw_deaths(canvas, deaths, self.generation.report.runs)
        self._draw_reasons(canvas, row)

        brood, cast = self.brood, self.generation.cast
        lined_up, out = phase(self.progress, *SORTING), phase(self.progress, *STEPPING_OUT)
        has_long_figures = bool(self.generation.report.settings.fitness)
        room = podium.ROOMY_PLACES if has_long_figures else podium.MOST_PLACES
        shown = podium.on_show(brood.chosen, [self.followed], room)
        stage, line = take_top(self._panel(canvas, top, out, len(shown)), 92, 0)
        line = line.union(line.move(0, -stage.height * (1 - phase(self.progress, *MAKING_ROOM))))
        line_up = LineUp(canvas, line, self.generation)
        line_up.draw(lined_up, {*brood.chosen}, out, shown if out else ())
        if lined_up >= 1:
            line_up.mark(self.followed)
            line_up.mark_average()
            line_up.offer(partial(pausing, view, self.pick))
        if out >= 1:
            self._draw_bracket(canvas, line_up, stage, shown)
        for member, feet in podium.places(stage, shown).items() if out else ():
            card = FRect(0, stage.top, min(stage.width / len(shown), 60), 92).move_to(
                centerx=feet[0]
            )
            if out >= 1:
                is_hovered = canvas.clickable(card, pausing(view, self.pick, member))
                if is_hovered or member == self.followed:
                    canvas.box(card, theme.HOVER, 6)
                canvas.hint(card, self._fate(member))
                self._draw_figures(canvas, card, member)
            spot = podium.between(line_up.spot(member), feet, out, 20)
            put_sprite(
                canvas, "jump", cast.colour(member), spot, 1 + (podium.size(len(shown)) - 1) * out
            )

    @property
    def _crowning(self) -> Milestone | None:
        return next((each for each in self.generation.milestones if each.champion), None)

    def _panel(self, canvas: Canvas, rect: FRect, out: float, shown: int) -> FRect:
        canvas.hint(rect, HINT)
        if out < 1 or not shown:
            return canvas.panel(rect, "The line-up")
        count = len(self.brood.chosen)
        title = f"The chosen {count:,}" + f", of whom {shown} stand here" * (shown < count)
        body = canvas.panel(rect, title)
        key = [("fitness", theme.YELLOW), ("children", theme.TEXT), ("lives on too", theme.PASS)]
        key = key if self.brood.has_parents else key[:1]
        width = sum(canvas.width_of(label) + 27 for label, _ in key) - 12
        canvas.legend(FRect(body.right - width, rect.top + 10, width, 20), key)
        return body

    def _draw_figures(self, canvas: Canvas, card: FRect, member: int) -> None:
        is_roomy, fitness = card.width > 40, self.generation.report.fitness[member]
        text = points(fitness) if is_roomy else rounded(fitness)
        canvas.text(text, (card.centerx, card.top + 63), 13, theme.YELLOW, "center")
        if self.brood.has_parents:
            text = "\N{MULTIPLICATION SIGN}" * is_roomy + rounded(self.brood.children[member])
            canvas.text(text, (card.centerx, card.top + 81), 13, anchor="center")
        if self.brood.lives_on[member]:
            canvas.circle((card.centerx - 13 * is_roomy, card.top + 9), 4, theme.PASS)

    def _draw_bracket(
        self, canvas: Canvas, line_up: LineUp, stage: FRect, shown: list[int]
    ) -> None:
        """From the row of the chosen to the bars that they stood on."""
        if shown:
            y, top = stage.bottom + 4, line_up.plot.top - 6
            left, right = line_up.spot(shown[0])[0], max(line_up.spot(one)[0] for one in shown)
            canvas.line([(stage.left, y), (stage.right, y)], theme.HOVER, 2)
            canvas.line(
                [(left - 3, top + 4), (left - 3, top), (right + 3, top), (right + 3, top + 4)],
                theme.HOVER,
                2,
            )
            canvas.line([((left + right) / 2, y), ((left + right) / 2, top)], theme.HOVER, 2)

    def _draw_reasons(self, canvas: Canvas, rect: FRect) -> None:
        generation, member = self.generation, self.followed
        report, name = generation.report, generation.cast.name(member)
        has_children = member in self.brood.chosen
        title = f"Why {name} is {'chosen' if has_children else 'not chosen'}"
        body = canvas.panel(rect, title, "click any dino")
        put_sprite(
            canvas, "jump", generation.cast.colour(member), (body.left + 24, body.top + 52), 2
        )
        run = report.runs[member]
        deeds = f"It {'crashed at' if run['crashed'] else 'finished the run with'} a score of "
        deeds += f"{score(run['distance']):,.0f}"
        if count := len(report.drills.drills):
            deeds += f" and passed {report.drills.passed[member]} of {counted(count, 'drill')}"
        text = f"{deeds}. {self._fate(member)}"
        body = FRect(body.left + 62, body.top, body.width - 62, body.height)
        told = canvas.paragraph(text, body, theme.NORMAL)
        if (line := generation.cast.ancestors(member)) and not canvas.large:
            names = ", ".join(f"{one} ({points(fitness)})" for one, fitness in line[:3])
            place = body.move_to(top=told.bottom + 8)
            canvas.paragraph(f"Ancestors, with fitness: {names}", place, 14, theme.MUTED)
        elif generation.cast.is_average(member) and not canvas.large:
            place = body.move_to(top=told.bottom + 8)
            canvas.paragraph("It was born as the average of many parents.", place, 14, theme.MUTED)

    def _fate(self, member: int) -> str:
        generation, brood = self.generation, self.brood
        rank, fitness = ordinal(generation.ranks[member] + 1), generation.report.fitness[member]
        standing = (
            f"With fitness {points(fitness)}, {generation.cast.name(member)} ranks {rank} "
            f"of {generation.size:,}"
        )
        if member not in brood.chosen:
            return f"{standing}, and has no children."
        if not brood.has_parents:
            return f"{standing}, so the next generation is drawn around a brain more like its own."
        if brood.lives_on[member] and not brood.children[member]:
            return f"{standing}. It has no children, but lives on unchanged."
        children = counted(int(brood.children[member]), "child", "children")
        also = ", and also lives on unchanged" * bool(brood.lives_on[member])
        return f"{standing}, which makes it one of the chosen. It has {children}{also}."
