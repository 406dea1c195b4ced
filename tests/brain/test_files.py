import os
import subprocess
import sys

import pytest

from brain import InputError
from brain.files import read_text, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically("file", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left on device: 'file'"):
        write_atomically("file", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"old"}


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b" " * (2 << 20))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text("big", 1 << 20)


def test_an_edit_to_an_inlined_function_is_never_served_from_the_cache(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    (package / "__init__.py").write_text(
        "from brain.compiling import compiled\nfrom toy.rule import rule\n"
        "@compiled\ndef entry(): return rule()\n"
    )
    code = "import toy; print(toy.entry(), len(toy.entry.stats.cache_hits))"
    printed = []
    for value in (1, 1, 22):
        (package / "rule.py").write_text(
            f"from brain.compiling import inlined\n@inlined\ndef rule(): return {value}\n"
        )
        printed.append(subprocess.check_output([sys.executable, "-c", code], text=True).strip())
    assert printed == ["1 0", "1 1", "22 0"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_tells_the_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("\ufeff# é\r\nseed = 1".encode(encoding))
    assert read_text("a") == "# é\r\nseed = 1"
