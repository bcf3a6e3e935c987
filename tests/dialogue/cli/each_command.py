"""Runs each `tutee` command line on standard input in a fork, which spares a start-up for each.

Prints its exit status, its standard error and the slow libraries that it loaded.
"""

import json
import os
import signal
import sys
import tempfile
import traceback

import dialogue.menu  # noqa: F401 (most commands need it, so the forks share it)
from dialogue.cli.main import main


def run(line, report, errors):
    sys.argv = ["tutee", *line.split()]
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("still running"))
    signal.alarm(10)
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    os.dup2(errors.fileno(), 2)
    try:
        status = main()
    except SystemExit as end:
        status = end.code
    except Exception:
        status = traceback.print_exc() or 1
    sys.stderr.flush()
    errors.seek(0)
    loaded = sorted({"torch", "numba", "transformers"} & set(sys.modules))
    print(json.dumps([status, errors.read(), loaded]), file=report, flush=True)


for line in sys.stdin.read().splitlines():
    if child := os.fork():
        os.waitpid(child, 0)
        continue
    with os.fdopen(os.dup(1), "w") as report, tempfile.TemporaryFile("w+") as errors:
        run(line, report, errors)
    os._exit(0)
