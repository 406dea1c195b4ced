import itertools
from pathlib import Path

import pygame
import pytest
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.controls import Control, Readout
from game.ui.shell import Scene

LONG = "Every dino plays the same four seconds, which were cut from just before a crash. " * 2


class Desk(Scene):
    is_typing = False

    def __init__(self, buttons=1):
        self.buttons, self.done, self.keys = buttons, [], []

    def controls(self):
        buttons = [
            Control(
                ("a",), f"Action {n} {LONG[: n * 3]}end", lambda: self.done.append(1), f"Do {n}"
            )
            for n in range(self.buttons)
        ]
        return [[Readout("12x", "000x", "How fast")], buttons]

    def handle(self, event):
        if event.type == pygame.KEYDOWN:
            self.keys.append(event.key)

    def update(self, seconds):
        pass

    def draw(self, canvas, area):
        canvas.still(area, 0, lambda: canvas.hint(area, LONG))


def point_at(viewer, position):
    viewer.shell.handle(pygame.Event(pygame.MOUSEMOTION, pos=position))
    return viewer.look()


def test_hints_show_under_the_mouse(viewer):
    viewer.open(Desk())
    places = viewer.look()
    assert "Action 0 end (A)" in point_at(viewer, places["Do 0"].center)
    assert "How fast" in point_at(viewer, places["12x"].center)
    point_at(viewer, (1265, 300))
    assert LONG.strip() in " ".join(text for text, _ in viewer.shell.canvas.texts)
    assert all(viewer.surface.get_rect().contains(rect) for _, rect in viewer.shell.canvas.texts)
    viewer.press("a")
    assert viewer.look() == places


@pytest.mark.parametrize("text", [LONG, "x" * 200, "one\n\ntwo"])
def test_a_paragraph_stays_within_its_width_and_loses_nothing(text):
    canvas = Canvas(pygame.Surface((1280, 720)))
    used = canvas.paragraph(text, FRect(20, 30, 150, 10))
    assert "".join(line for line, _ in canvas.texts).replace(" ", "") == "".join(text.split())
    assert used.width <= 150
    assert all(used.inflate(2, 2).contains(rect) for _, rect in canvas.texts)


def test_any_number_of_controls_fits_with_large_text(viewer):
    viewer.shell.menu = [Control(("w",), "Open the workshop", list, "Workshop")]
    viewer.open(Desk(50))
    viewer.press("z")
    assert {"Do 0", "Workshop", "?"} <= viewer.look().keys()
    assert viewer.shell.canvas.whole.size == (960, 540)
    viewer.check_layout()
    viewer.press("?")
    viewer.check_layout()
    said = ""
    for page in itertools.count(1):
        more = [text for text in viewer.look() if text.startswith(f"More (page {page} ")]
        if not more:
            break
        said += " ".join(text for text, _ in viewer.shell.canvas.texts)
        viewer.click_on(more[0])
    assert all(control.help in said for control in viewer.shell.all_controls())


@pytest.mark.parametrize("large", [False, True])
def test_a_few_controls_take_one_page(viewer, large):
    desk, viewer.shell.large = viewer.open(Desk()), large
    viewer.press("?")
    for desk.buttons in range(12):
        assert not any(text.startswith("More") for text in viewer.look())


def test_typing_keeps_all_keys_but_escape_from_the_controls(viewer):
    desk = viewer.open(Desk())
    desk.is_typing = True
    viewer.press("a", "z")
    assert (desk.done, desk.keys, viewer.shell.large) == ([], [pygame.K_a, pygame.K_z], False)
    viewer.press("escape")
    assert not viewer.shell.scenes


def test_a_dropped_file_is_handed_on(viewer):
    viewer.open(Desk())
    dropped = []
    viewer.shell.on_drop = dropped.append
    viewer.shell.handle(pygame.Event(pygame.DROPFILE, file="class/brain.json"))
    assert dropped == [Path("class/brain.json")]


@pytest.mark.parametrize(
    ("typed", "key", "acts"), [("ф", 0x444, True), ("Ф", 0x444, True), ("q", pygame.K_q, False)]
)
def test_a_russian_key_acts_by_its_place_and_a_french_one_by_its_letter(viewer, typed, key, acts):
    desk = viewer.open(Desk())
    viewer.shell.handle(
        pygame.Event(pygame.KEYDOWN, key=key, unicode=typed, scancode=pygame.KSCAN_A)
    )
    assert bool(desk.done) == acts
