import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator import TranslatorError
from translator.text import lines
from translator.text.lines import decode_blocks, read_lines

LINES = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\n\r\ufeff"), min_size=1)
)


@given(
    LINES,
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_the_way_a_file_was_saved_changes_nothing(expected, ending, ends_in_newline, saved_as):
    data = (ending.join(expected) + ending * (ends_in_newline and bool(expected))).encode(saved_as)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", 5)  # so that blocks end inside characters
        blocks = decode_blocks(io.BytesIO(data), saved_as.removesuffix("-sig"), "x")
        assert [line for block in blocks for line in block] == expected


def test_only_a_line_feed_ends_a_line(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress("a\rb\u2028c\x85d\fe\n\nf".encode()))
    assert list(read_lines(tmp_path / "a.gz")) == ["a\rb\u2028c\x85d\fe", "", "f"]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b"one\ntwo\ncaf\xe9\n", 3),
        (b"a\n" * 200_000 + b"\xc3", 200_001),
        ("one\n".encode("utf-16"), 1),
        ("one\n".encode("utf-16-le"), 1),
    ],
    ids=["cp1252", "cut off", "utf-16", "utf-16 with no mark"],
)
def test_another_encoding_is_refused_by_line(tmp_path, data, line):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(TranslatorError, match=rf"line {line}: .*--encoding"):
        list(read_lines(tmp_path / "a"))
