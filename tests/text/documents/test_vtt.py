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


@pytest.mark.parametrize("speaker", ["-{}", "<v Tom>{}", "<i>- {}</i>", "&gt;&gt; {}"])
def test_each_speaker_keeps_a_line(bundled, speaker):
    frame = f"WEBVTT\n\nthe scene\n00:05.000\t-->\t00:06.000 align:start\n{speaker}\n{speaker}"
    texts = ["Where is the cat?", "It is here."]
    given = frame.format(*texts).replace("\n\n", "\n \n")
    found = bundled.translate(given, markup="vtt", paragraphs=True)
    assert found.text == frame.format(*bundled.translate(texts))
