import os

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_tells_the_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("\ufeff# é\r\nseed = 1".encode(encoding))
    assert read_text("a") == "# é\r\nseed = 1"
