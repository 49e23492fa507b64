import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.documents.markdown import read_markdown

CODE = [
    "```bash\nmake the house\n\n# build it now\n```",
    "````\n```\nopen the door\n```\n````",
    "1.\n   ~~~\n   open the door\n   ~~~",
    "> ```\n> close the door\n> ```",
    "    print hello world",
    "<!--\na note for editors\n\n-->",
    "<div><pre>\nkeep this text\n</pre></div>",
    '<div\n  class="big red house">',
    '<iframe allowfullscreen\n  class="big house"></iframe>',
    '[guide]:\n  https://example.org/guide\n  "The guide"',
    "$$\nspeed\n\n- time\n$$",
    f"![](data:image/png;base64,{'iVBOR+w0/KGgo' * 2000})",
    f'<img src="data:image/png;base64,{"iVBOR+w0/KGgo" * 2000}">',
]
FRAME = "---\n\ntitle: The red house\n---\n{0}\n\n{1}\n\n{0}\n"


@pytest.mark.parametrize("code", CODE)
def test_what_is_no_prose_stays(cli, bundled, tmp_path, code):
    document = FRAME.format("We sell shoes.", code)
    expected = FRAME.format(bundled.translate("We sell shoes.").text, code)
    (path := tmp_path / "guide.MD").write_text(document, "utf-8-sig", newline="\r\n")
    assert cli("translate", "-i", path).out == expected
    assert (
        cli("translate", "--markup", "markdown", "--paragraphs", stdin=document.encode()).out
        == expected
    )
    for ending in ("\n", "\r\n"):
        found = bundled.translate(
            document.replace("\n", ending), markup="markdown", paragraphs=True
        )
        assert found.text == expected.replace("\n", ending)


@pytest.mark.parametrize(
    "frame",
    [
        "|{}|{}|\n|-|-|",
        "{}|{}\n-|-",
        '!!! note "{}"\n\n    {}',
        '=== "{}"\n\n    {}',
        '---\n"title": The house\n...\n{}\n\n{}',
        "::: warning {}\n{}\n:::",
        "{}\n\n[^long-note]: {}",
        "{}\\\n{}",
        '<p>{} <a\n  class="big red">{}</a></p>',
        "{} <!-- a note\nfor editors --> {}",
        "{}\n$$\nspeed = distance\n$$\n{}",
    ],
)
def test_markup_around_prose(cli, bundled, frame):
    texts = ["Red", "We sell shoes"]
    expected = frame.format(*bundled.translate(texts)) + "\n"
    assert (
        cli("translate", "--markup", "markdown", stdin=frame.format(*texts).encode()).out
        == expected
    )


def test_a_link_keeps_the_label_that_its_words_were():
    lines = ["See [the Guide], [the guide][], [this] and `[the guide]`.", "", "[the guide]: a.md"]
    expected = "See [the Guide][the Guide], [the guide][the guide], [this] and `[the guide]`."
    assert read_markdown(lines) == [expected, *lines[1:]]


def test_a_wrapped_link_keeps_its_label(bundled):
    found = bundled.translate(
        "See [the long\nguide] now.\n\n[the long guide]: a", markup="markdown"
    )
    assert "][the long guide]" in found.text


def test_raw_keeps_nothing(cli, tmp_path):
    (path := tmp_path / "a.md").write_text("    We sell shoes.")
    assert (
        cli("translate", "--raw", "-i", path).out == cli("translate", "--raw", "We sell shoes.").out
    )


def test_json_and_evaluate_agree_with_text(cli, tmp_path):
    (path := tmp_path / "guide.md").write_text(FRAME.format("We sell shoes.", CODE[0]))
    text = cli("translate", "-i", path).out
    records = cli("translate", "-i", path, "--n-best", 2, "--alignments").out.splitlines()
    assert [json.loads(line)["translation"] for line in records][6:11] == CODE[0].split("\n")
    cli("evaluate", "--source", path, "--reference", path, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text("utf-8") == text


def test_a_stray_fence_in_plain_lines_stops_nothing(cli, bundled):
    expected = f"```\n{bundled.translate('We sell shoes.')}\n"
    assert cli("translate", stdin=b"```\nWe sell shoes.\n").out == expected


@pytest.mark.parametrize(
    "document",
    [
        "---\nWe left.\n\n---",
        "- One\n\n    We left.",
        "<div>\nWe left.\n</div>",
        "[^1]: We left.",
        "[^1]: A\n\n    We left.",
        "$$x$$ We left. $$y$$",
        "Price: $$\n\nWe left.\n\nPrice: $$",
        "!!! We left.",
        "- The ` key\n- We left.\n- Run `make`",
        "The `<script>` tag.\nWe left.",
    ],
)
def test_prose_that_looks_like_code(document):
    assert "We left." in "".join(line.prose for line in read_markdown(document.split("\n")))


@pytest.mark.parametrize(
    ("wrapped", "joined"),
    [
        ("> It is\n> late.", "> It is late."),
        ("- It is\n  late.\n- Go", "- It is late.\n- Go"),
        ("It is\nlate.  \nGo\nhome.", "It is late.  \nGo home."),
        ("> [!NOTE]\n> It is\n> late.", "> [!NOTE]\n> It is late."),
        *[
            (same, same)
            for same in [
                "Title\n=====",
                "a | b\n-|-\nc | d",
                "[^a-b]: A b\n[^2]: C d",
                "::: note\nA b\n:::",
                "So:\n$$\na\n$$",
            ]
        ],
    ],
)
def test_paragraphs(wrapped, joined):
    assert read_markdown(wrapped.split("\n"), join_paragraphs=True) == joined.split("\n")


PARTS = ["", " ", "    ", "\t", "\r", "\x0c", "\u00a0", "\u2028", "word", "> ", "- ", "```", "---"]
PARTS += ["a: b", "<!--", "-->", "<pre>", "[a]: b", "$$", "|", "===", "# "]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=3).map("".join), max_size=12))
def test_no_line_or_word_is_lost(lines):
    assert read_markdown(lines) == lines
    joined = read_markdown(lines, join_paragraphs=True)
    assert "".join(joined).count("word") == "".join(lines).count("word")
