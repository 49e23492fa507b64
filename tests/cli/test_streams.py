"""Real pipes and terminals."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import pytest


def test_a_pipe_gets_each_answer_before_the_next_question(command, bundled):
    with (
        ThreadPoolExecutor(1) as reader,
        subprocess.Popen([*command, "translate"], stdin=PIPE, stdout=PIPE, bufsize=0) as process,
    ):
        try:
            for line in ("Good morning.", "", "Thank you."):
                process.stdin.write(f"{line}\n".encode())
                answer = reader.submit(process.stdout.readline).result(timeout=60)
                assert answer.decode() == bundled.translate(line).text + "\n"
        finally:
            process.stdin.close()


def test_a_reader_that_leaves_ends_it_quietly(command, tmp_path):
    (tmp_path / "in").write_text("Hello.\n" + "12345\n" * 200_000)
    arguments = [*command, "translate", "-i", tmp_path / "in"]
    with subprocess.Popen(arguments, stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/fd"), reason="needs /dev/fd")
def test_standard_output_by_another_name_is_not_replaced(command, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        subprocess.run([*command, "translate", "42", "-o", "/dev/fd/1"], stdout=stream)
    assert log.read_text() == "earlier\n42\n"


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_prompt(command, bundled):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"Thank you.\n\x04")
    done = subprocess.run([*command, "translate"], stdin=terminal, capture_output=True, timeout=60)
    assert done.stdout.decode() == bundled.translate("Thank you.").text + "\n"
    assert b"> " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], "numpy"), (["translate", "Hi."], "torch matplotlib sacrebleu onnx")],
)
def test_start_up_imports_only_what_it_needs(arguments, unwanted):
    python = [sys.executable, "-X", "importtime", "-m", "translator"]
    log = subprocess.run([*python, *arguments], capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "translator.cli" in imported and not imported & set(unwanted.split())


@pytest.mark.parametrize(
    "name", ["prices.CSV", "en.json", "fr.po", "a.docx", "a.tex", "a.jsonl.gz"]
)
def test_a_file_that_translating_its_lines_would_break_is_refused(cli, tmp_path, name):
    (path := tmp_path / name).write_text("A3,Blue chair,5,250\n")
    assert "would break it" in cli("translate", "-i", path, "-o", path).code
    assert path.read_text() == "A3,Blue chair,5,250\n"
