import gzip
import json

import pytest


def test_arguments_files_and_standard_input_agree(cli, bundled, tmp_path):
    lines = ["Good morning.", "", "Where is the café?"]
    expected = "".join(f"{t.text}\n" for t in bundled.translate(lines))
    data = "\r\n".join(lines).encode("utf-8-sig")
    (file := tmp_path / "in.txt").write_bytes(data)
    assert cli("translate", *lines).out == cli("translate", stdin=data).out == expected
    assert cli("translate", lines[0], "--beam", "4", *lines[1:]).out == expected
    assert cli("translate", "-i", file, "-o", file).out == ""
    assert file.read_text("utf-8") == expected
    cli("translate", *lines, "-o", tmp_path / "out.gz")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()).decode() == expected
    assert cli("translate", "Good\nmorning.").out == cli("translate", "Good morning.").out


def test_a_text_may_begin_with_a_dash(cli, bundled):
    expected = "".join(f"{t.text}\n" for t in bundled.translate(["Yes", "--beam"], beam=2))
    assert cli("translate", "Yes", "--beam", 2, "--", "--beam").out == expected


def test_jsonl(cli, tmp_path):
    cli("translate", "Yes.", "-o", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["source"] == "Yes."
    plain = json.loads(cli("translate", "The cat sleeps.", "--format", "jsonl").out)
    assert list(plain) == ["source", "translation", "score"] and plain["score"] < 0
    full = json.loads(cli("translate", "The cat sleeps.", "--n-best", 3, "--alignments").out)
    assert len(full["alternatives"]) == 3
    assert full["alternatives"][0]["translation"] == plain["translation"]
    assert (
        full["links"]
        == json.loads(cli("align", "The cat sleeps.", "--format", "json").out)["links"]
    )


def test_a_failure_leaves_the_old_output_whole(cli, tmp_path):
    (tmp_path / "in").write_bytes(b"Hello.\ncaf\xe9\n")
    (tmp_path / "out").write_text("precious")
    assert "line 2" in cli("translate", "-i", tmp_path / "in", "-o", tmp_path / "out").code
    assert (tmp_path / "out").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2
    assert "café" in cli("translate", "-i", tmp_path / "in", "--encoding", "cp1252").out


def test_align_formats(cli, smoke_run, tmp_path):
    pairs = "The cat sees a red car. ||| Le chat voit une voiture rouge.\n\nA cat |||\n"
    first, *rest = cli("align", "-i", "-", "--format", "pharaoh", stdin=pairs.encode()).out.split(
        "\n"
    )
    assert {"1-1", "4-5", "5-4"} <= set(first.split()) and rest == ["", "", ""]
    assert "Line 4" in cli("align", "-i", "-", stdin=f"{pairs}no bars\n".encode()).code
    model = ["-m", smoke_run.model]
    assert "chat←cat" in cli("align", "The cat sees a car.", *model).out
    record = json.loads(cli("align", "The cat.", "--target", "Le chat", "--format", "json").out)
    assert [sum(row) for row in record["attention"]] == pytest.approx([1, 1], abs=1e-5)
    assert cli("align", "The cat.", *model, "-o", tmp_path / "a.png").code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert cli("align", "The cat.", "-o", tmp_path / "a.pdf").code == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["translate", "-i", "missing.txt"], "missing.txt"),
        (["translate", "Hi", "-m", "nowhere"], "nowhere"),
        (["translate", "Hi", "-o", "no/such/folder/out"], "no/such/folder"),
        (["translate", "Hi", "--bean", "3"], "--bean"),
        (["translate", "Hi", "--beam", "0"], "--beam"),
        (["translate", "Hi", "--device", "abacus"], "abacus"),
        (["translate", "--encoding", "klingon"], "klingon"),
        (["translate", "caf\udce9"], "Unicode"),
        (["translate", "-i", "a", "-i", "b"], "one file"),
        (["translate", "Hi", "-o", "a", "-o", "b"], "one file"),
        (["translate", "Hi", "-o", "a.docx"], ".txt"),
        (["translate", "Hi", "-o", "a.json"], ".jsonl"),
        (["translate", __file__], "put -i"),
        (["translate", __file__, __file__], "put -i"),
        (["translate", "Hi", "--thr", "1"], "--thr"),
        (["translate", "Hi", "-o", "new/"], "new/"),
        (["translate", "Hi", "-m", "~nobody-here/x"], "nobody-here"),
        (["translate", "--encoding", "undefined"], "undefined"),
        (["align", "Hi", "--one-based"], "--gold"),
        (["align"], "TEXT"),
        (["align", "The cat ||| Le chat"], "--target"),
        (["align", "Hi", "--layer", "0", "--format", "pharaoh"], "not the links"),
        (["evaluate", "--test-set", "wmt14", "--languages", "de-en"], "de-en and en-fr"),
        (["evaluate", "--reference", "r", "--hypothesis", "h", "-o", "s"], "standard output"),
        (["align", "Hi", "--layer", "9"], "layer 9"),
        (["evaluate", "--reference", "x"], "--source"),
        (["export", "missing.ckpt", "-o", "x"], "missing.ckpt"),
        (["transl8"], "translate"),
    ],
)
def test_mistakes_get_a_line_or_two(cli, arguments, named):
    result = cli(*arguments)
    message = result.code if isinstance(result.code, str) else result.err
    assert result.code and not result.out
    assert named in message and len(message.splitlines()) <= 2
