"""Runs the manual's commands and snippets, so that they cannot go stale."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from translator.cli import parse
from translator.resources import SAMPLE_DATA

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
SLOW_OR_ONLINE = re.compile(r"google-t5|Helsinki|--test-set|--config-name alignment|train$")


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


COMMANDS = {
    shlex.join(shlex.split(line, comments=True))
    for block in blocks("sh")
    for line in block.splitlines()
    if line.startswith("translator ")
}


@pytest.fixture
def desk(tmp_path, monkeypatch, sample):
    """The files that the examples name."""
    for name in ("book.en", "guide.md", "test.en", "train.en"):
        shutil.copy(sample.en_path, tmp_path / name)
    for name in ("test.fr", "train.fr", "ours.fr", "theirs.fr"):
        shutil.copy(sample.fr_path, tmp_path / name)
    shutil.copy(SAMPLE_DATA / "train.tsv", tmp_path / "pairs.csv")
    (tmp_path / "pairs.txt").write_text("The cat ||| Le chat\n")
    (tmp_path / "pairs.gold").write_text("1-1 2-2\n")
    (tmp_path / "theirs.txt").write_text("0-0\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_a_command(line, cli, desk, smoke_run):
    arguments = shlex.split(line)[1:]
    if "runs/smoke/model" in arguments:
        shutil.copytree(smoke_run.path, desk / "runs" / "smoke")
    if "output_dir=runs/mine" not in arguments:
        shutil.copytree(smoke_run.path, desk / "runs" / "mine")
    if arguments[0] == "train":
        arguments += ["--cfg"] if SLOW_OR_ONLINE.search(line) else ["length=1steps"]
    elif SLOW_OR_ONLINE.search(line):
        assert parse(arguments).run
        return
    assert cli(*arguments).code == 0


@pytest.mark.parametrize("snippet", blocks("python"))
def test_a_snippet(snippet, desk, capsys):
    exec(snippet, {})
    assert capsys.readouterr().out


def test_the_readmes_translation_is_the_models(bundled):
    readme = PAGES[0].read_text("utf-8")
    source, shown = re.search(r'translate "(.*?)"\n```\n\n```\n(.*?)\n', readme).groups()
    assert bundled.translate(source).text == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_options(cli):
    typed = "COMP_WORDS=(translator translate --n-b); COMP_CWORD=2; _shtab_translator"
    script = f"{cli('completion', 'bash').out}\n{typed}\necho $COMPREPLY"
    assert (
        subprocess.run(["bash"], input=script, capture_output=True, text=True).stdout
        == "--n-best\n"
    )
