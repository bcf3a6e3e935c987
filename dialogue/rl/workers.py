"""Spreads calls over local processes or a Dask cluster."""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from typing import TypeVar

import psutil
from joblib import Parallel, delayed

SECONDS_TO_REACH_SCHEDULER = 10
_DIED = "a worker died, most likely for want of memory; finished runs are kept"

Given = TypeVar("Given")
Made = TypeVar("Made")


class RunError(ValueError):
    """The runs cannot start or be read back, for a reason that the user can fix."""


def on_processes(
    function: Callable[[Given], Made], items: Iterable[Given], workers: int, in_order: bool = False
) -> Generator[Made, None, None]:
    """Each result as soon as it is ready. One worker is this process itself."""
    parallel = Parallel(
        workers,
        backend="loky",
        return_as="generator" if in_order else "generator_unordered",
        # A result that waits for its batch would be lost in a kill.
        batch_size="auto" if in_order else 1,
        initializer=_exit_with,
        initargs=(os.getpid(),),
    )
    try:
        yield from parallel(map(delayed(function), items))
    except BrokenExecutor as error:
        raise RunError(_DIED) from error


def on_cluster(
    function: Callable[[Given], Made], items: list[Given], scheduler: str
) -> Generator[Made, None, None]:
    """Each result as soon as it is ready. Workers may come and go meanwhile.

    joblib's Dask backend would size itself by the workers there at the start, and with just one it
    would run the jobs in this process.
    """
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise RunError("a Dask cluster needs one more library: pip install distributed") from error
    try:
        client = Client(scheduler, timeout=SECONDS_TO_REACH_SCHEDULER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RunError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        if not client.nthreads():
            print(f"{scheduler} has no worker yet. Waiting for one.", file=sys.stderr)
        try:
            for future in as_completed(client.map(function, items, pure=False), loop=client.loop):
                yield future.result()
        except KilledWorker as error:
            raise RunError(_DIED) from error
        except CancelledError as error:
            raise RunError(f"lost the scheduler at {scheduler}; finished runs are kept") from error


def _exit_with(parent: int) -> None:
    """Make this worker end when its parent is killed, rather than hold on to a core."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
