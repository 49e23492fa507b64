import pytest

FRAME = """WEBVTT The house
Kind: captions

STYLE
::cue {{ color: red }}

NOTE This is a note
for editors

first scene
00:01.000 --> 00:03.500 align:left
{}

00:04.000 --> 00:05.000
{}
"""


@pytest.mark.parametrize("options", [[], ["--paragraphs"]])
def test_only_the_cues_text_is_translated(cli, bundled, tmp_path, options):
    texts = ["We sell shoes.", "NOTE THE TIME."]
    (path := tmp_path / "film.vtt").write_text(FRAME.format(*texts))
    assert cli("translate", "-i", path, *options).out == FRAME.format(*bundled.translate(texts))
