"""What the workshop reads and writes, without its window."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from brain import InputError
from game.evaluation.traces import simulate, write_trace
from game.training.drafts import Draft
from game.training.library import Library, save_brain
from game.ui.workshop.fields import FIELDS

with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
PIECES = [*"ab1.,;-/\\: é\0\n", "..", "nul", ".json", "9" * 30, "nan", "x = ", "speed", "jumps"]
typed = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@with_files
@given(name=typed)
def test_any_name_is_refused_or_gives_one_new_brain_in_the_library(champion, name):
    shutil.rmtree("brains", ignore_errors=True)
    saved = []
    for _ in range(2):
        with suppress(InputError):
            saved.append(save_brain(champion, name).resolve())
    assert [file.resolve() for file in Path().rglob("*") if file.is_file()] == saved
    assert [entry.path for entry in Library().scan().entries if entry.saved] == saved


@given(st.dictionaries(st.sampled_from([n for n in FIELDS if FIELDS[n].example]), typed))
def test_anything_typed_in_the_boxes_is_used_or_explained(texts):
    draft = Draft({"seed": 1}).chosen({n: FIELDS[n].parse(text) for n, text in texts.items()})
    assert draft.errors.keys() <= texts.keys()
    assert all(len(FIELDS[name].error(draft).splitlines()) == 1 for name in draft.errors)
    assert draft.settings.population > 1


def test_a_file_is_read_again_only_when_it_has_changed(champion):
    library, file = Library(), Path("a.json")
    champion.save(file)
    write_trace(game := Path("a.json.gz"), simulate("0" * 60, seed=0))
    before = *library.read([file]).entries, *library.recordings([game])
    assert library.read([file]).entries[0] is before[0]
    assert library.recordings([game])[0] is before[1]
    for path in (file, game):
        path.write_bytes(b"{" * path.stat().st_size)
        os.utime(path, (1e9, 1e9))
    assert (len(library.read([file]).problems), library.recordings([game])) == (1, [])
