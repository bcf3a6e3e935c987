"""Kills 200 chats, and prints how many turns each had answered. Forking spares 200 start-ups."""

import io
import os
import random
import signal
import sys
import time
from pathlib import Path

from dialogue.chat import Parts, open_chat
from dialogue.terminal import Terminal
from dialogue.transcript import read_lesson
from games.equipment import load_equipment

REPLIES = ["Win(row(1))", "Affirm()", "Win(rising)", "Negate()", "Unknown()", "Undo()"]


def chat(path, typed, out):
    terminal = Terminal(typed, out, out)
    parts = Parts(nlu="unittest.mock:Mock", nlg="plain")
    with open_chat(path, load_equipment("gobblet"), terminal, parts) as opened:
        opened.run()


def script(lines):
    return io.StringIO("".join(f"/mrl {REPLIES[i % 6]}\n" for i in range(lines)))


def replies(path):
    entries = read_lesson(path).transcript if path.exists() else []
    return sum(entry.speaker == "teacher" for entry in entries)


folder, rng = Path(sys.argv[1]), random.Random(0)
chat(folder / "warm.json", script(6), io.StringIO())
for kill in range(200):
    path, log = folder / f"{kill // 4}.json", folder / "screen"
    before, out = replies(path), log.open("w", buffering=1)
    if not (child := os.fork()):
        chat(path, script(500), out)
        os._exit(0)
    time.sleep(rng.uniform(0, 0.08))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    # A reply is answered once the next prompt is on the screen.
    answered = max(sum(line.startswith("> ") for line in log.read_text().splitlines()) - 1, 0)
    assert replies(path) >= before + answered, (kill, before, answered, replies(path))
    print(answered)
