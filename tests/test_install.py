"""Installs outside the checkout, as users do. Only pip's downloads need the network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
OFFLINE = os.environ | {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with the wheel, built from the sdist, installed in a new environment."""
    folder = tmp_path_factory.mktemp("install")
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT, cwd=folder)
    venv.create(folder / "env", with_pip=True)
    pip(folder, "install", "--no-compile", *folder.glob("*.whl"))
    return folder


def program(home, name):
    return home / "env" / ("Scripts" if os.name == "nt" else "bin") / name


def pip(home, *arguments):
    return run(program(home, "python"), "-m", "pip", *arguments, cwd=home)


def translator(home, *arguments):
    return run(program(home, "translator"), *arguments, cwd=home, env=OFFLINE)


def test_the_base_install_works_without_torch(home, bundled, sample):
    assert next(home.glob("*.whl")).stat().st_size < 50e6
    assert "torch" not in pip(home, "list")
    assert translator(home, "translate", "Thanks.") == bundled.translate("Thanks.").text + "\n"
    files = ["--source", sample.en_path, "--reference", sample.fr_path]
    assert "BLEU" in translator(home, "evaluate", *files)
    translator(home, "align", "The cat.", "-o", "cat.png")
    assert (home / "cat.png").stat().st_size > 1000


@pytest.mark.parametrize(
    "arguments", [["train"], ["export", "a", "-o", "b"], ["translate", "Hi", "--runtime", "torch"]]
)
def test_a_missing_extra_prints_the_line_that_installs_it(home, arguments):
    done = subprocess.run([program(home, "translator"), *arguments], capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert f'pip install "translator[train] @ {next(home.glob("*.whl")).as_uri()}' in done.stderr


@pytest.mark.skipif(not (PROJECT / ".git").exists() or not shutil.which("git"), reason="needs git")
def test_a_git_url_translates_and_with_the_extra_trains(home, bundled):
    pip(home, "uninstall", "--yes", "translator")
    pip(home, "install", "--no-compile", f"git+{PROJECT.as_uri()}")
    assert translator(home, "translate", "Thanks.") == bundled.translate("Thanks.").text + "\n"
    # Borrow this environment's torch and the like, rather than download gigabytes again.
    packages = next((home / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    model = translator(home, "train", "--config-name", "smoke", "length=120steps").strip()
    assert translator(home, "translate", "-m", model, "The cat sees a car.").startswith("Le chat")
