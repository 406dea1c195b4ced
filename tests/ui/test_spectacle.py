from pathlib import Path

import pygame
import pytest

from game.evaluation.tournament import hold_tournament
from game.ui.scenes.tournament import Spectacle


@pytest.fixture(scope="module")
def result(champion, mutants):
    pupils = {f"pupil {n}": champion.with_weights(mutants[2 * n + 10]) for n in range(29)}
    return hold_tournament(pupils, rounds=4, left_out=["notes.txt is not a brain"])


@pytest.mark.slow
def test_an_untouched_show_names_everyone_and_ends_on_the_podium(viewer, result):
    scene = viewer.open(Spectacle(viewer.shell, result))
    assert {entrant.name for entrant in result.ranking} | {
        "1 file left out"
    } <= viewer.look().keys()
    viewer.check_layout()
    viewer.until(lambda: scene.round.just_out, 0.05)
    assert any("ran into" in text for text in viewer.look())
    for _ in range(120):
        viewer.wait(1, 10)
        viewer.look()
    assert any(text.startswith(f"{result.ranking[0].name} wins") for text in viewer.look())
    viewer.check_layout()


def test_the_list_scrolls_and_the_table_is_saved(viewer, result):
    viewer.open(Spectacle(viewer.shell, result))
    viewer.press("z")
    viewer.click_on("Skip")
    viewer.click_on("Skip")
    viewer.wait(6, 10)
    viewer.check_layout()
    last = result.ranking[-1].name
    assert last not in viewer.look()
    viewer.shell.handle(pygame.Event(pygame.MOUSEWHEEL, y=-20))
    assert last in viewer.look()
    viewer.click_on("Save table")
    assert last in Path("tournament.csv").read_text()
    viewer.click_on("Another round")
    assert "29 of 29" in viewer.look()


def test_those_who_tie_share_a_step(viewer, champion):
    viewer.open(Spectacle(viewer.shell, hold_tournament({"b": champion, "a": champion}, rounds=2)))
    viewer.press("n", "n")
    viewer.wait(6, 10)
    assert "a and b" in viewer.look()
