import pytest

from translator.text.documents.paragraphs import join_paragraphs


def test_paragraphs(cli, bundled):
    wrapped = b"The dog is\n  in the garden.\n\n- It is\nlate.\n- Thank you.\n"
    joined = b"The dog is in the garden.\n\n- It is late.\n- Thank you.\n"
    assert cli("translate", "--paragraphs", stdin=wrapped).out == cli("translate", stdin=joined).out
    assert bundled.translate(wrapped.decode(), paragraphs=True) == bundled.translate(
        joined.decode()
    )


@pytest.mark.parametrize("options", [[], ["--markup", "markdown"], ["--markup", "html"]])
def test_an_error_in_a_paragraph_names_the_inputs_line(cli, options):
    text = "It is\nlate\ntoday.\n\n" * 300 + "word\n" * 1001
    refusal = cli("translate", "--paragraphs", "--alignments", *options, stdin=text.encode())
    assert "Line 1201: " in refusal.code


@pytest.mark.parametrize(
    ("wrapped", "joined"),
    [
        ("The gov-\nernment is well-\nknown.", "The government is well-known."),
        ("pre-\nand post-war zoo\u00ad\nlogy -\nyes", "pre- and post-war zoology - yes"),
        ("So:\n\uf0b7 one\no\ttwo\nmore\niv.\tfour", "So:\n\uf0b7 one\no\ttwo more\niv.\tfour"),
        ("4.1 We pay\n2.5 euros.\n4.2 You go.", "4.1 We pay 2.5 euros.\n4.2 You go."),
        ("1\n00:01.000 --> 00:03.500\nI told\nyou.", "1\n00:01.000 --> 00:03.500\nI told you."),
    ],
)
def test_paragraphs_as_word_a_pdf_or_subtitles_have_them(bundled, wrapped, joined):
    assert bundled.translate(wrapped, paragraphs=True).source == joined


def test_paragraphs_keep_their_order(bundled):
    lines = ["Some text", "#42 was fixed", "# Title", "More"]
    joined = [
        line for block in join_paragraphs([lines], bundled.folder.tokenizer()) for line in block
    ]
    assert joined == ["Some text #42 was fixed", "# Title", "More"]
