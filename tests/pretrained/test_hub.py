"""Downloads, from a local server that answers as the Hub does."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from translator import Translator


@pytest.fixture
def hub(marian_bin, tmp_path, command):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            requests.append(self.path)
            file = marian_bin / self.path.rpartition("/")[2]
            known = self.path.startswith("/someone/en-fr/")
            data = file.read_bytes() if known and file.is_file() else b""
            self.send_response(200 if data else 404)
            if not data:
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha1(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data * (self.command == "GET"))

        do_HEAD = do_GET = answer  # noqa: N815

        def log_message(self, *_):
            pass

    requests, server = [], ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
    env |= {"HF_HOME": str(tmp_path / "hub"), "TRANSLATOR_CACHE": str(tmp_path / "cache")}

    def start(*arguments, program=command, **more):
        pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([*program, *arguments], env=env | more, encoding="utf-8", **pipes)

    yield SimpleNamespace(start=start, requests=requests, cache=tmp_path / "cache")
    server.shutdown()


def test_first_uses_may_coincide_and_later_ones_need_no_network_or_torch(hub, marian, sample):
    expected = Translator.load(marian.path).translate(sample.en[0]).text + "\n"
    killed = hub.cache / "models-1" / "someone--en-fr" / ".unfinished-killed"
    killed.mkdir(parents=True)
    both = [hub.start("translate", sample.en[0], "-m", "someone/en-fr") for _ in range(2)]
    assert [process.communicate()[0] for process in both] == [expected] * 2
    assert [path.name for path in killed.parent.iterdir() if path.is_dir()] == ["model-1"]

    hub.requests.clear()
    code = (
        "import sys, translator; t = translator.Translator.load('someone/en-fr');"
        "print(t.translate(sys.argv[1])); assert 'torch' not in sys.modules"
    )
    later = hub.start("-c", code, sample.en[0], program=[sys.executable])
    assert later.communicate() == (expected, "") and not hub.requests


def test_downloaded_files_serve_when_asking_the_hub_fails(hub):
    arguments = ("translate", "Hello.", "-m", "someone/en-fr")
    expected = hub.start(*arguments).communicate()[0]
    shutil.rmtree(hub.cache)
    again = hub.start(*arguments, HF_HUB_ETAG_TIMEOUT=str(10**20))  # no socket takes that
    assert again.communicate()[0] == expected and again.returncode == 0


def test_an_unknown_id_and_no_network_are_told_apart(hub):
    unknown = hub.start("translate", "Hi", "-m", "someone/else")
    offline = hub.start("translate", "Hi", "-m", "someone/en-fr", HF_HUB_OFFLINE="1")
    for process, named in [(unknown, "spelling"), (offline, "network")]:
        (message,) = process.communicate()[1].splitlines()
        assert process.returncode == 1 and named in message
    assert not hub.cache.exists()


def test_a_slip_in_a_path_is_not_sent_to_the_hub(hub):
    assert "no model folder" in hub.start("translate", "Hi", "-m", "tests/slip").communicate()[1]
    assert not hub.requests
