"""Left alone, ONNX Runtime and the Hub's libraries report their use to their makers."""

import os
import subprocess
import sys

import datasets

SWITCHES = ("ORT_", "HF_", "XDG_", "CI")

WATCHED = """
import sys
from translator.cli import main

def refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        print("network:", arguments)
        raise OSError("no network")

sys.addaudithook(refuse)
main()
"""


def test_local_work_uses_no_network_and_keeps_no_telemetry(tmp_path):
    corpus = tmp_path / "test.parquet"
    datasets.Dataset.from_list([{"en": "Yes.", "fr": "Oui."}]).to_parquet(corpus)
    env = {name: value for name, value in os.environ.items() if not name.startswith(SWITCHES)}
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, "evaluate", "--dataset", corpus],
        env=env | {"HOME": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert "BLEU" in done.stdout and "network" not in done.stdout
    assert not list(tmp_path.rglob("*onnxruntime*"))
