"""Real processes, really killed."""

import json
import signal
import subprocess
import sys
import time

import pytest
import torch

from translator.conversion.checkpoint import read_checkpoint
from translator.folder import ModelFolder
from translator.training.data.store import Store

resource = pytest.importorskip("resource", reason="these tests need POSIX signals and limits")
SMOKE = ["train", "--config-name", "smoke"]


def step_in(checkpoint):
    return read_checkpoint(checkpoint)["progress"]["step"] if checkpoint.exists() else 0


def heed_hangup():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup


def stop_after_a_checkpoint(arguments, last, signal_number):
    start = step_in(last)
    process = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, preexec_fn=heed_hangup)
    while step_in(last) == start:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    time.sleep(0.07)  # into the middle of something
    process.send_signal(signal_number)
    return process.communicate(timeout=120)[1], process.returncode


def test_a_run_stopped_in_every_way_ends_bit_identical(cli, command, smoke_run, tmp_path):
    arguments = [*command, *SMOKE, f"output_dir={tmp_path}"]
    last = tmp_path / "checkpoints" / "last.ckpt"
    for number in (signal.SIGINT, signal.SIGHUP):  # two processes get SIGTERM, below
        log, code = stop_after_a_checkpoint(arguments, last, number)
        assert code == 128 + number and "Traceback" not in log
        assert f"saved at step {step_in(last)}" in log
    stop_after_a_checkpoint(arguments, last, signal.SIGKILL)

    def fill_disk():  # writes past half a checkpoint fail
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) // 2,) * 2)

    good = last.read_bytes()
    full = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=fill_disk)
    assert full.returncode == 1 and "Cannot write" in full.stderr and "Traceback" not in full.stderr
    assert last.read_bytes() == good

    step = step_in(last)
    assert 0 < step < 240
    assert "on its way to 240steps" in cli(*SMOKE, f"output_dir={tmp_path}", "length=1step").code
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert f"resuming from step {step}" in done.stderr
    resumed, alone = map(read_checkpoint, (last, smoke_run.path / "checkpoints" / "last.ckpt"))
    torch.testing.assert_close(resumed["state_dict"], alone["state_dict"], atol=0, rtol=0)
    assert ModelFolder(tmp_path / "model").hash == ModelFolder(smoke_run.model).hash
    assert not list(tmp_path.rglob(".unfinished*"))


WATCHED = """
import json, sys
import pytorch_lightning as pl, torch
from translator.training.recipes import load_settings
from translator.training.run import train

seen, writes, save = [], [], torch.save
torch.save = lambda *arguments: (writes.append(1), save(*arguments))

class Watch(pl.Callback):
    def on_train_batch_start(self, trainer, module, batch, index):
        seen.append([[p for p in row if p] for row in batch.source.tolist()])

    def on_train_end(self, trainer, module):
        weights = torch.cat([w.flatten() for w in module.parameters()]).tolist()
        with open(f"{sys.argv[1]}/rank{trainer.global_rank}.json", "w") as stream:
            json.dump({"seen": seen, "weights": weights, "writes": len(writes)}, stream)

train(load_settings("smoke", [f"output_dir={sys.argv[1]}", *sys.argv[2:]]), [Watch()])
"""


TWO = ["length=5epochs", "trainer.devices=2", "trainer.accumulate=2"]
TWO += ["trainer.validate_every=15", "trainer.save_every=3"]


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """The folder of a run in two processes, each of which recorded what it saw."""
    folder = tmp_path_factory.mktemp("watched")
    (folder / "watched.py").write_text(WATCHED)
    subprocess.run([sys.executable, folder / "watched.py", folder, *TWO], check=True, timeout=300)
    return folder


def test_two_processes_share_each_epoch_and_stay_in_step(watched):
    first, second = (json.loads((watched / f"rank{i}.json").read_text()) for i in (0, 1))
    assert first["weights"] == second["weights"]
    assert first["writes"] > 0 == second["writes"]
    assert len(first["seen"]) == 2 * step_in(watched / "checkpoints" / "last.ckpt")
    in_turn = zip(first["seen"], second["seen"], strict=True)
    order = [source for both in in_turn for batch in both for source in batch]
    store = Store(watched / "prepared")
    corpus = sorted(source for source, _ in store.pairs(torch.arange(len(store.lengths)).numpy()))
    assert sorted(order[: len(corpus)]) == sorted(order[len(corpus) : 2 * len(corpus)]) == corpus


def test_two_processes_stop_together_and_resume_bit_identical(command, watched, tmp_path):
    arguments = [*command, *SMOKE, *TWO, f"output_dir={tmp_path}"]
    last = tmp_path / "checkpoints" / "last.ckpt"
    log, code = stop_after_a_checkpoint(arguments, last, signal.SIGTERM)
    assert code == 128 + signal.SIGTERM and log.count("saved at step") == 1, log
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.stdout == f"{tmp_path / 'model'}\n" and "resuming" in done.stderr, done.stderr
    assert ModelFolder(tmp_path / "model").hash == ModelFolder(watched / "model").hash
