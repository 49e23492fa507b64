import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.documents.html import read_html

CODE = [
    "<!DOCTYPE html>",
    '<?xml version="1.0"?>',
    '<meta name="viewport"\n      content="the width of the house">',
    "<style>\nbody {\n  color: red;\n}\n</style>",
    '<SCRIPT>\n// open the door\nif (a < b) say("<p>good morning");\n</SCRIPT>',
    "<!--\na note for editors\n\n-->",
    "<pre>\nkeep this <b>text</b>\n</pre>",
    "<p><code>make the\nhouse</code></p>",
    "<p><code><b>open\nthe door</b></code></p>",
    '<div translate="no"><div>The cat</div> is black</div>',
    '<p><span class="name notranslate">The Black Cat</span></p>',
    '<div onclick="() => open the door">',
    f'<svg><path d="{"M1 2 h3 " * 2000}"/></svg>',
    "<?php\necho $house->door;\n?>",
]
FRAME = "<p>{0}</p>\n{1}\n\n      <p>{0}</p>\n"


@pytest.mark.parametrize("code", CODE)
def test_what_is_no_prose_stays(cli, bundled, tmp_path, code):
    page = FRAME.format("We sell shoes.", code)
    expected = FRAME.format(bundled.translate("We sell shoes.").text, code)
    (path := tmp_path / "index.HTML").write_text(page, "utf-8-sig", newline="\r\n")
    assert cli("translate", "-i", path).out == expected
    assert cli("translate", "--markup", "html", "--paragraphs", stdin=page.encode()).out == expected
    assert bundled.translate("\ufeff" + page, markup="html").text == expected


def test_only_inline_elements_share_a_sentence(bundled):
    frame, texts = "<name>{}</name><note><![CDATA[{}]]></note>", ["Red", "We sell shoes"]
    expected = frame.format(*bundled.translate(texts))
    assert bundled.translate(frame.format(*texts), markup="html").text == expected


def test_a_page_declares_its_new_language_and_encoding(bundled):
    page = '<html lang="{0}"><meta charset={1}><meta content="text/html; charset={1}"><i lang=en>'
    found = bundled.translate(page.format("en-GB", "windows-1252"), markup="html")
    assert found.text == page.format("fr", "utf-8")


def test_paragraphs_end_at_blocks():
    lines = ["<ul>", "  <li>It is", "\t<b>very</b>", "  late.</li>", "  <li>Go<br>", "home"]
    assert read_html(lines, join_paragraphs=True) == [
        "<ul>",
        "  <li>It is <b>very</b> late.</li>",
        *lines[4:],
    ]


PARTS = ["", " ", "\t", "word", "<", ">", '="', "<p>", "<a ", "<!--", "-->", "<pre>", "</pre>"]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=3).map("".join), max_size=12))
def test_no_line_or_word_is_lost(lines):
    assert read_html(lines) == lines
    assert "".join(read_html(lines, True)).count("word") == "".join(lines).count("word")
