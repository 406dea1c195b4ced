"""Act four: the chosen fan out into the next generation."""

from functools import cached_property

import numpy as np
from pygame import FRect

from game.policies.interface import Policy
from game.training.stages import Origin
from game.ui import theme
from game.ui.acts import podium
from game.ui.acts.act import LOWER_HEIGHT, Act, View, neighbour, pausing
from game.ui.canvas import Canvas, Point, columns, take_bottom
from game.ui.lab.brood import Birth, Brood, Change
from game.ui.lab.pacing import Tempo
from game.ui.panels.birth import draw_changed_links, draw_changed_maps, greatest_difference
from game.ui.sprites import put_sprite
from game.ui.timing import phase
from game.ui.words import counted, listed, obstacle

FANNING, EXPLAINED = (0.04, 0.34), 0.42  # shares of the act
HINT = (
    "Under each parent stand its children, in their family's colour. A green dot marks the parent "
    "itself, living on. A white line leads to the child that is examined below."
)
CELL = (22, 27)  # the room for one child
DOES = ("runs on", "jumps", "ducks")  # for each action
AVERAGE_WIDTH = 66  # of the place where the average dino stands
NOBODY = -1  # the parent of children who have none


class BreedingAct(Act):
    title = "Breeding"
    purpose = "Each child is a copy of its parent's brain, with small random changes."
    seconds = (10.0, 2.8)

    def __init__(self, brood: Brood, tempo: Tempo, picked: int | None = None) -> None:
        super().__init__(brood.old, tempo, picked)
        self.brood = brood
        self._picked_child: int | None = None
        self._birth: tuple[int, Birth] | None = None

    @property
    def heir(self) -> int | None:
        return self._picked_child

    @property
    def child(self) -> int:
        return self._usual_child if self._picked_child is None else self._picked_child

    @property
    def birth(self) -> Birth:
        if not self._birth or self._birth[0] != self.child:
            self._birth = self.child, self.brood.birth(self.child)
        return self._birth[1]

    @property
    def caption(self) -> str:
        report, birth = self.brood.new.report, self.birth
        if not birth.sources:
            return "The new generation has no parents: it is drawn afresh, as the first one was."
        if self.progress >= EXPLAINED or not self.is_full or self.heir is not None:
            return self._describe(birth)
        if report.origin is Origin.CHAMPION:
            return "Every dino of the new generation starts as a copy of the champion."
        if not (report.settings.sigma and report.settings.rate):
            return "Mutation is off, so a child has only the weights that it inherits."
        if report.centre is not None:
            return "Every child is the central brain with random changes to all of its weights."
        if report.mates.max() >= 0:
            return "A child gets a mix of two parents' brains, and then random changes: mutations."
        return (
            "Each child gets a copy of its parent's brain, with small random changes: mutations. "
            "Most will do worse than their parent, and a few will do better."
        )

    def pick(self, member: int | None) -> None:
        self._picked_child = member

    def pick_next(self, direction: int) -> None:
        order = [child for litter in self._litters.values() for child in litter]
        order += [average] if (average := self.brood.new.report.average) else []
        self.pick(neighbour(order, self.child, direction))

    def brain(self) -> tuple[str, Policy]:
        return self.brood.new.cast.name(self.child), self.birth.child

    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None:
        new = self.brood.new
        row, top = take_bottom(
            rect, 176 if canvas.large else max(LOWER_HEIGHT + 20, rect.height - 330)
        )
        left, right = columns(row, [420, 510])
        draw_changed_links(canvas, left, self.birth, new.cast.name(self.child))
        draw_changed_maps(canvas, right, self.birth, new.cast.name(self.child))

        couple = [int(rows[self.child]) for rows in (new.report.parents, new.report.mates)]
        couple = [] if self.birth.is_average else couple
        heads = podium.on_show(self.brood.chosen, couple) if self.brood.has_parents else [NOBODY]
        title, count = (
            f"Parents, and their children: generation {new.number}",
            len(self.brood.chosen),
        )
        if not self.birth.sources:
            title = f"New brains: generation {new.number}"
        elif self.brood.has_parents and len(heads) < count:
            title = f"{len(heads)} of the {count:,} parents, and their children"
        is_mixed = new.report.mates.max() >= 0
        body = canvas.panel(
            top, title, "each under its first parent; " * bool(is_mixed) + "click any child"
        )
        canvas.hint(top, HINT)
        if (average := new.report.average) is not None:
            body, aside = columns(body, [body.width - AVERAGE_WIDTH, AVERAGE_WIDTH], 4)
        feet, spots = podium.places(body, heads), dict[int, Point]()
        for head in heads:
            nest = FRect(0, body.top + podium.FEET + 18, body.width / len(heads), 0)
            nest.centerx, nest.height = feet[head][0], body.bottom - nest.top + 4
            spots |= self._nest(canvas, nest, head, feet[head])
        for head, spot in sorted(feet.items(), key=lambda place: place[0] in couple):
            self._draw_head(canvas, head, spot, head in couple, podium.size(len(heads)))
        if len(heads) > podium.ROOMY_PLACES:  # smaller parents leave room for their names
            self._name_parents(canvas, body, {one: feet[one] for one in couple if one in feet})
        for number, (child, spot) in enumerate(spots.items()):
            delay = 0.5 * (number * 0.618 % 1) * (FANNING[1] - FANNING[0])
            born = phase(self.progress, FANNING[0] + delay, sum(FANNING) / 2 + delay)
            if born and child != self.child:
                start = feet[int(new.report.parents[child])]
                self._draw_child(canvas, child, podium.between(start, spot, born), view)
        if self.progress < FANNING[1] and self.heir is None:
            return
        if average is not None:
            self._draw_average(canvas, aside, average, [*feet.values()], view)
        if couple:
            self._draw_descent(
                canvas, spots[self.child], [feet[one] for one in couple[: len(self.birth.sources)]]
            )
            self._draw_child(canvas, self.child, spots[self.child], view)

    @cached_property
    def _litters(self) -> dict[int, list[int]]:
        """The children of each first parent."""
        heads = self.brood.chosen if self.brood.has_parents else [NOBODY]
        litters: dict[int, list[int]] = {head: [] for head in heads}
        for child, parent in enumerate(self.brood.new.report.parents.tolist()):
            if child != self.brood.new.report.average:
                litters[parent].append(child)
        return litters

    @cached_property
    def _usual_child(self) -> int:
        """The one that will do best, of the followed dino's children if it has any."""
        new = self.brood.new
        is_others = new.report.parents != self.followed
        is_unmixed = (new.report.mates < 0) | (new.report.mates == new.report.parents)
        return int(
            np.lexsort((-new.report.fitness, is_unmixed, is_others, ~self.brood.is_child))[0]
        )

    def _nest(self, canvas: Canvas, rect: FRect, head: int, feet: Point) -> dict[int, Point]:
        """Places for as many of a parent's children as fit."""
        litter = self._litters[head]
        across = max(1, min(int(rect.width // CELL[0]), len(litter)))
        down = max(1, int(rect.height // CELL[1]))
        down_above_note = max(1, int((rect.height - 14) // CELL[1]))
        room = len(litter) if len(litter) <= across * down else across * down_above_note
        shown = litter[:room]
        if self.child in litter[room:]:
            shown[-1] = self.child
        if shown and (grown := phase(self.progress, 0, FANNING[0] * 3)):
            hue = theme.MUTED if head == NOBODY else self.generation.cast.colour(head)
            colour, half = theme.mix(theme.PANEL, hue, 0.2 * grown), across * CELL[0] / 2 - 1
            bottom = rect.top + -(-len(shown) // across) * CELL[1] + 2
            fan = [(feet[0] - half, rect.top), (feet[0], feet[1] - 6), (feet[0] + half, rect.top)]
            canvas.polygon([*fan, (feet[0] + half, bottom), (feet[0] - half, bottom)], colour)
            if room < len(litter):
                more = f"+{len(litter) - room:,}"
                size = min(13, 13 * (rect.width - 1) // canvas.width_of(more, 13))
                canvas.text(more, (rect.centerx, bottom + 8), size, theme.MUTED, "center")
        return {
            child: (
                rect.centerx + (number % across - (across - 1) / 2) * CELL[0],
                rect.top + (number // across + 1) * CELL[1],
            )
            for number, child in enumerate(shown)
        }

    def _draw_head(
        self, canvas: Canvas, head: int, feet: Point, is_parent: bool, size: float
    ) -> None:
        if head == NOBODY:
            if self.birth.sources:
                place = put_sprite(canvas, "jump", theme.MUTED, feet, 1.9)
                name = self.birth.sources[0][0]
                canvas.text(name, (place.right + 8, place.centery), colour=theme.MUTED)
            return
        if is_parent:
            plate = FRect(0, 0, 24 * size, 27 * size).move_to(midbottom=(feet[0], feet[1] + 3))
            canvas.box(plate, theme.WHITE, 6)
        place = put_sprite(canvas, "jump", self.generation.cast.colour(head), feet, size)
        children = counted(int(self.brood.children[head]), "child", "children")
        canvas.hint(place, f"{self.generation.cast.name(head)} has {children}.")

    def _draw_average(
        self, canvas: Canvas, rect: FRect, average: int, parents: list[Point], view: View
    ) -> None:
        """It stands apart, for it comes from all the parents."""
        spot = rect.centerx, rect.top + podium.FEET + 18 + CELL[1]
        if self.birth.is_average:
            self._draw_descent(canvas, spot, parents)
        self._draw_child(canvas, average, spot, view)
        for line, word in enumerate(("average", "dino")):
            place = spot[0], spot[1] + 14 + 16 * line
            label = canvas.text(word, place, 13, theme.MUTED, "center")
            canvas.clickable(label, pausing(view, self.pick, average))

    def _name_parents(self, canvas: Canvas, body: FRect, feet: dict[int, Point]) -> None:
        free = body.left
        for parent, (x, _) in sorted(feet.items(), key=lambda place: place[1]):
            name = self.generation.cast.name(parent)
            last = body.right - canvas.width_of(name) - 56 * (free == body.left and len(feet) > 1)
            left = max(min(x - canvas.width_of(name) / 2, last), free)
            free = canvas.text(name, (left, body.top + 6)).right + 8

    def _draw_child(self, canvas: Canvas, child: int, spot: Point, view: View) -> None:
        cast, is_copy = self.brood.new.cast, self.brood.is_copy[child]
        cell = FRect((0, 0), CELL).move_to(midbottom=spot)
        is_hovered = canvas.clickable(cell, pausing(view, self.pick, child))
        if child == self.child or is_hovered:
            canvas.box(cell.inflate(6, 4), theme.WHITE if child == self.child else theme.HOVER, 5)
        put_sprite(canvas, "jump", cast.colour(child), spot, 1)
        if is_copy:
            canvas.circle((cell.left + 4, cell.top + 6), 3, theme.PASS)
        if is_hovered:
            what = " lives on unchanged" if is_copy else ". Click to see how it differs"
            canvas.hint(cell, f"{cast.name(child)}{what}.")

    def _draw_descent(self, canvas: Canvas, spot: Point, parents: list[Point]) -> None:
        for x, y in parents:
            fork = y + 11
            canvas.line(
                [(x, y), (x, fork), (spot[0], fork), (spot[0], spot[1] - 20)], theme.WHITE, 2
            )

    def _describe(self, birth: Birth) -> str:
        name, parent = self.brood.new.cast.name(self.child), birth.sources[0][0]
        if self.brood.is_copy[self.child]:
            return f"Dino {name} lives on unchanged, so that what has been learnt cannot be lost."
        if birth.is_average:
            return (
                f"Dino {name} is no one's child, but the average of many parents. Their luck "
                "cancels out in it, so once they are alike it often beats the fittest."
            )
        kin = " and ".join(who for who, _ in birth.sources)
        changes = [f"{birth.count(Change.MUTATED):,} of its {len(birth.links):,} links mutated"]
        if mixed := birth.count(Change.FROM_MATE):
            changes.append(f"{mixed:,} came from {birth.sources[1][0]}")
        grown = ((len(birth.new_units), "node"), (birth.count(Change.NEW), "link"))
        if news := [counted(count, what) for count, what in grown if count]:
            changes.append(f"it gained {' and '.join(news)}")
        if birth.lost_links:
            changes.append(f"it lost {counted(birth.lost_links, 'link')}")
        shape, before, after, share = greatest_difference(birth)
        effect = f"On the ground it still decides just as {parent} does."
        if share:
            amount = f"{share:.0%}" if share >= 0.01 else "under 1%"
            effect = (
                f"Facing {obstacle(shape)}, it {DOES[after]} where {parent} {DOES[before]}, "
                f"in {amount} of cases."
            )
        return f"Dino {name} is a child of {kin}: {listed(changes)}. {effect}"
