"""A corpus by its hub name: the real `datasets` client, against a hub on this machine."""

import json
import os
import re
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

PARQUET = "refs/convert/parquet"
CARD = """---
configs:
- {config_name: short, data_files: short.csv}
- {config_name: long, data_files: long.csv}
---
"""


def table(say):
    return f"say,mrl\n{say},Affirm()\n"


REPOS = {
    ("ann/split", "main"): {f"{name}.csv": table(name) for name in ("train", "validation", "test")},
    ("ann/whole", "main"): {"rows.csv": table("all")},
    ("ann/two", "main"): {"README.md": CARD, "short.csv": table("y"), "long.csv": table("yes")},
    ("ann/old", "main"): {"old.py": "raise SystemExit"},
    ("ann/old", PARQUET): {"train.csv": table("converted")},
}
CLIENT = """
import json, sys
from games.errors import InputError
from nlu_nlg.corpus import load_corpus
import datasets
datasets.config.USE_PARQUET_EXPORT = False  # That would ask a second host.
for line in sys.stdin:
    try:
        print(json.dumps([row.text for row in load_corpus(*line.split())]))
    except InputError as error:
        print(json.dumps(str(error)))
"""


def digest(thing):
    return sha1(str(thing).encode()).hexdigest()


class Hub(BaseHTTPRequestHandler):
    ROUTE = r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/([\w-]+)/([^/]+))?/?(.*)"

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = re.fullmatch(self.ROUTE, urlsplit(self.path).path)
        repo, verb, revision, name = route.groups() if route else ("",) * 4
        revision = unquote(revision or "main")
        key = next((k for k in REPOS if k[0] == repo and revision in (k[1], digest(k))), None)
        if key is None:
            return self.reply("", 404, {"X-Error-Code": "RepoNotFound"})
        files = REPOS[key]
        listing = [
            {"type": "file", "path": path, "size": len(text), "oid": digest(text)}
            for path, text in files.items()
        ]
        headers = {"X-Repo-Commit": digest(key), "ETag": digest(files.get(name))}
        if verb in (None, "revision"):
            siblings = [{"rfilename": path} for path in files]
            return self.reply(json.dumps({"id": repo, "sha": digest(key), "siblings": siblings}))
        if verb in ("tree", "paths-info") and not name:
            return self.reply(json.dumps(listing))
        if verb == "resolve" and name in files:
            return self.reply(files[name], 200, headers)
        return self.reply("", 404, headers | {"X-Error-Code": "EntryNotFound"})

    do_HEAD = do_POST = do_GET

    def reply(self, text, status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(text), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def load(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path),
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "NO_PROXY": "127.0.0.1",
    }

    def ask(*names, **more):
        done = subprocess.run(
            [sys.executable, "-c", CLIENT],
            input="\n".join(names),
            env=environment | more,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=100,
        )
        assert done.returncode == 0, done.stderr
        return list(map(json.loads, done.stdout.splitlines()))

    yield ask
    server.shutdown()


def test_a_hub_name_gives_its_splits_or_says_what_to_add(load, tmp_path):
    (tmp_path / "anna" / "no").mkdir(parents=True)
    rows = {
        "ann/split train": ["train"],
        "ann/split dev": ["validation"],
        "ann/split test": ["test"],
        "ann/whole test": ["all"],
        "ann/two:long": ["yes"],
        f"ann/old@{PARQUET}": ["converted"],
    }
    causes = {"ann/two": "'short', 'long'", "ann/old": f"ann/old@{PARQUET}", "ann/no": "'anna/no'?"}
    # The failures come first, or `datasets` would answer them from its cache.
    answers = dict(zip(causes | rows, load(*causes, *rows), strict=True))
    assert {name: answers[name] for name in rows} == rows
    assert [answers[name] for name, cause in causes.items() if cause not in answers[name]] == []
    cached, missing = load("ann/split test", "ann/no", HF_HUB_OFFLINE="1")
    assert cached == ["test"]
    assert "Offline" in missing
