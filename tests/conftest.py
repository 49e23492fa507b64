import contextlib
import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from filelock import FileLock
from hypothesis import settings

from translator import Translator
from translator.architecture import Architecture
from translator.cli import main
from translator.model.transformer import Transformer
from translator.resources import SAMPLE_DATA
from translator.text.lines import read_lines

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers inherit it, and each gets a core


def pytest_collection_modifyitems(items):
    """The slow files start first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.stem not in ("test_interruption", "test_install"))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRANSLATOR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-m", "translator"]


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory, command, worker_id):
    """The smoke recipe, really trained, in a process of its own and once for all workers."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    folder, printed = shared / "runs" / "smoke [1], é", shared / "printed.json"
    with FileLock(shared / "smoke.lock"):
        if not printed.exists():
            arguments = ["train", "--config-name", "smoke", f"output_dir={folder}"]
            done = subprocess.run([*command, *arguments], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed.write_text(json.dumps({"out": done.stdout, "err": done.stderr}))
    return SimpleNamespace(path=folder, model=folder / "model", **json.loads(printed.read_text()))


@pytest.fixture(scope="session")
def bundled():
    return Translator.load()


@pytest.fixture(scope="session")
def sample():
    paths = SAMPLE_DATA / "test.en", SAMPLE_DATA / "test.fr"
    en, fr = (list(read_lines(path)) for path in paths)
    return SimpleNamespace(en_path=paths[0], fr_path=paths[1], en=en, fr=fr)


@pytest.fixture(scope="session")
def sentences():
    """Ordinary English of many lengths."""
    return [
        "Yes.",
        "Where is the nearest hospital?",
        "The government announced on Tuesday that it would raise taxes next year.",
        "She has lived in Toronto since 1998, but her parents never left the village.",
        "We must protect the environment.",
        "Although the results are encouraging, the researchers say that more studies are needed "
        "before the treatment can be offered to patients, especially to children.",
        "Open the file and choose a new name.",
        "I don't know what you're talking about.",
        "Mr Kowalczyk met the president of the committee in Brussels.",
        "It rained all day, so we stayed at home and played cards.",
    ]


@pytest.fixture
def cli(monkeypatch):
    """Runs the command in this process. `code` is 0, a number, or the error message."""

    def run(*arguments, stdin=b""):
        out, err, code = io.StringIO(), io.StringIO(), 0
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                main([str(argument) for argument in arguments])
            except SystemExit as stop:
                code = stop.code
        return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())

    return run


@pytest.fixture
def random_model():
    """A new model's sublayers output zeros, which would hide most faults."""

    def make(vocabulary_size=30, dropout=0.0, seed=0):
        torch.manual_seed(seed)
        model = Transformer(Architecture(vocabulary_size, 16, 4, 32, 2, 2), dropout)
        for weight in model.parameters():
            weight.data += 0.2 * torch.randn_like(weight)
        return model.eval()

    return make
