"""Times `translator train` and Eole in turn, on Multi30k with the same model and batches.

Eole is installed into an environment of its own. It gets our pieces ready-made, and the fastest
of its precisions. The last line printed is {"ratio": ours / Eole}.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from importlib.metadata import version
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch

from translator.text.tokenizer import END
from translator.training.data.store import Store
from translator.training.hardware import has_fast_bf16
from translator.training.recipes import load_settings
from translator.training.run import train
from translator.training.settings import Settings

EOLE = "eole==0.6.4"
WARM_UP = 5  # steps, and also the steps in each timed stretch


def overrides(data: Path, folder: Path, steps: int, dropout: float) -> list[str]:
    return [
        f"data.root={data / 'multi30k'}",
        f"output_dir={folder}",
        f"length={steps}steps",
        f"model.dropout={dropout}",
        f"trainer.log_every={WARM_UP}",
        *["data=multi30k", "data.vocabulary_size=8000", "data.validation_pairs=10"],
        *["trainer.batch_tokens=3000", "trainer.accelerator=cpu"],
    ]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout[-3000:]}")
    return done.stdout


def time_ours(arguments: list[str], folder: Path) -> float:
    run(sys.executable, "-m", "translator", "train", *arguments)
    with (folder / "logs" / "metrics.csv").open() as stream:
        first, *_, last = [row for row in csv.DictReader(stream) if row["train_loss"]]
    tokens, seconds = (float(last[key]) - float(first[key]) for key in ("tokens", "seconds"))
    return tokens / seconds


def share_in_products(settings: Settings) -> float:
    """Of the wall time of some whole steps, under torch's profiler."""
    profile = torch.profiler.profile()

    class Profiled(pl.Callback):
        def on_train_batch_start(self, *arguments: Any) -> None:
            if action := {WARM_UP: profile.start, 3 * WARM_UP: profile.stop}.get(arguments[-1]):
                action()

    train(settings, [Profiled()])
    events = profile.events()
    wall = max(e.time_range.end for e in events) - min(e.time_range.start for e in events)
    products = {"aten::mm", "aten::bmm", "aten::addmm", "aten::baddbmm"}
    return float(sum(e.self_cpu_time_total for e in events if e.name in products) / wall)


def install_eole(environment: Path) -> Path:
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    if not any(programs.glob("eole*")):
        print(f"installing {EOLE} into {environment}", file=sys.stderr)
        venv.create(environment, with_pip=True)
        install: list[str | Path] = [programs / "python", "-m", "pip", "install"]
        run(*install, f"torch=={version('torch').partition('+')[0]}")
        run(*install, EOLE, "aiohttp")  # Eole imports aiohttp without requiring it
    return programs / "eole"


def write_eole_corpus(store: Store, folder: Path) -> None:
    pairs = store.pairs(np.arange(len(store.lengths)))
    for side, name in enumerate(("source", "target")):
        lines = (" ".join(f"p{piece}" for piece in pair[side][:-1]) + "\n" for pair in pairs)
        (folder / name).write_text("".join(lines))
    pieces = range(END + 1, len(store.tokenizer))
    (folder / "vocabulary").write_text("".join(f"p{piece}\t1\n" for piece in pieces))


def time_eole(eole: Path, folder: Path, ours: Settings, precision: str, steps: int) -> float:
    model = ours.model
    config = {
        "data": {
            "corpus": {"path_src": str(folder / "source"), "path_tgt": str(folder / "target")}
        },
        "src_vocab": str(folder / "vocabulary"),
        "share_vocab": True,
        "report_every": WARM_UP,
        "seed": 1,
        "model": {
            "architecture": "transformer",
            "hidden_size": model.width,
            "heads": model.heads,
            "transformer_ff": model.feed_forward_width,
            "encoder": {"layers": model.encoder_layers},
            "decoder": {"layers": model.decoder_layers},
            "embeddings": {
                "word_vec_size": model.width,
                "position_encoding_type": "SinusoidalConcat",
            },
            "share_embeddings": True,
            "share_decoder_embeddings": True,
        },
        "training": {
            "model_path": str(folder / "eole-model"),
            "train_steps": steps,
            "batch_type": "tokens",
            "normalization": "tokens",
            "batch_size": ours.trainer.batch_tokens,
            "bucket_size": 29_000,
            "num_workers": 0,
            "compute_dtype": precision.split()[0],
            "use_amp": precision != "bf16 pure",
            "optim": "adamw",
            "learning_rate": 5e-4,
            "param_init_method": "xavier_uniform",
            "max_grad_norm": ours.optim.max_gradient_norm,
            "label_smoothing": ours.optim.label_smoothing,
            "dropout": [model.dropout],
            "attention_dropout": [0.0],
            "log_attention_entropy": False,
            "self_attn_backend": "pytorch",
        },
    }
    (folder / "eole.yaml").write_text(json.dumps(config, indent=1))
    log = run(eole, "train", "-config", folder / "eole.yaml")
    reports = re.findall(r"bsz: +\d+/ *(\d+)/.*?/ *(\d+) tok/s", log)[1:]
    return harmonic_mean([float(speed) for _, speed in reports], [int(n) for n, _ in reports])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds multi30k/")
    parser.add_argument("--steps", type=int, default=20, help="timed in a round, after the warm-up")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--environment", type=Path, default=Path.home() / ".cache/translator/eole")
    options = parser.parse_args()
    eole, steps = install_eole(options.environment), WARM_UP + options.steps
    os.environ["OMP_NUM_THREADS"] = str(torch.get_num_threads())

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arguments = overrides(options.data, folder / "profiled", 3 * WARM_UP + 1, options.dropout)
        settings = load_settings(None, arguments)
        environment = dict(os.environ)
        share = share_in_products(settings)
        os.environ.clear()  # training sets variables that Eole should not inherit
        os.environ.update(environment)
        write_eole_corpus(Store(folder / "profiled" / "prepared"), folder)
        precisions = ["fp32", "bf16 mixed", "bf16 pure"] if has_fast_bf16("cpu") else ["fp32"]
        trials = {p: time_eole(eole, folder, settings, p, 2 * WARM_UP) for p in precisions}
        fastest = max(trials, key=trials.__getitem__)
        rounds = []
        for i in range(options.rounds):  # in turn, so that a busy minute hits both
            theirs = time_eole(eole, folder, settings, fastest, steps)
            speeds: list[float] = []
            for extra in ([], ["optim.exact_share=1"]):
                output = folder / f"timed-{i}-{len(speeds)}"
                arguments = overrides(options.data, output, steps, options.dropout)
                speeds.append(time_ours(arguments + extra, output))
            rounds.append((theirs, *speeds))
        theirs, ours, exact = map(harmonic_mean, zip(*rounds, strict=True))

    print(f"{torch.get_num_threads()} threads, dropout {options.dropout}; target tokens a second")
    rows = {f"Eole, {p} (trial)": speed for p, speed in trials.items()}
    rows |= {f"Eole, {fastest}": theirs, "translator": ours, "translator, exact softmax": exact}
    for name, speed in rows.items():
        print(f"{name:28}{speed:8,.0f}")
    print("ratio in each round:", *(f"{ours / theirs:.2f}" for theirs, ours, _ in rounds))
    print(f"matrix products take {share:.0%} of our time")
    print(json.dumps({"ratio": round(ours / theirs, 2)}))


if __name__ == "__main__":
    main()
