"""Training is killed while it saves, and the same command ends as an unbroken run does."""

import os
import signal
import subprocess
import sys

import pytest

# The second save is cut off with half of its bytes written.
KILLED = """
import os, signal
from dialogue.cli import main, policies
policies._CHECKPOINT_EVERY = 4
saves = iter(range({whole_saves}, -1, -1))
def fsync(file):
    if not next(saves):
        os.ftruncate(file, os.fstat(file).st_size // 2)
        os.kill(os.getpid(), signal.SIGKILL)
os.fsync = fsync
main.main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("options", "whole_saves", "result"),
    [
        ("policy --agent paper --dialogues 12", 2, "policy.safetensors"),
        ("nlu --corpus rows.csv --encoder rnn --epochs 2", 1, "model.safetensors"),
    ],
    ids=["policy", "seq2seq"],
)
def test_it_resumes_from_the_last_whole_checkpoint(tutee, tmp_path, options, whole_saves, result):
    rows = "say,mrl\nyes,Affirm()\nyep,Affirm()\nno,Negate()\nnope,Negate()"
    (tmp_path / "rows.csv").write_text(rows)
    command = ["train", *options.split(), "--out"]
    script = KILLED.format(whole_saves=whole_saves)
    killed = subprocess.run([sys.executable, "-c", script, *command, "broken"], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert (tmp_path / "broken" / "checkpoint.safetensors").exists()
    for folder in ("broken", "whole"):
        tutee(*command, folder)
    assert (tmp_path / "broken" / result).read_bytes() == (tmp_path / "whole" / result).read_bytes()
