import pygame
import pytest

from game.ui import theme
from game.ui.fonts import Face, face_of
from game.ui.lettering import lettering, runs, width


def needs_font(letter):
    if face_of(letter) == Face():
        pytest.skip(f"the system has no font for {letter}")


def test_chinese_letters_are_not_all_one_box():
    needs_font("李")
    first, second = (lettering(letter, 20, theme.TEXT, None)[1] for letter in "李明")
    assert pygame.image.tobytes(first, "RGBA") != pygame.image.tobytes(second, "RGBA")


def test_arabic_words_join_and_run_from_right_to_left():
    needs_font("ح")
    name, father, last = "محمد", "عبد", "علي"
    order = [text for text, _ in runs(f"Hi {name} {father} 12 {last} won") if text != " "]
    assert order == ["Hi ", last, "1", "2", father, name, " won"]
    assert width("ببب", 40) < 0.8 * 3 * width("ب", 40)


@pytest.mark.parametrize("text", ["", "\u0301", "\u064e", "a\u200cb\ud800\x00", "\U0010fffd😀"])
def test_any_text_can_be_drawn(text):
    assert lettering(text, 14, theme.TEXT, 100)[1].height > 0
