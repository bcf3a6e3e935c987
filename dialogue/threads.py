"""Keeps torch's threads out of other programs' way."""

import os


def share_cores() -> None:
    """Call this before torch loads. What the user has set stands.

    By default its threads spin between our many small operations. If another program then wants
    a core, each operation waits out a time slice, and a reply takes seconds.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
        # A brief spin bridges one operation to the next. With none, an idle machine is slower.
        os.environ.setdefault("GOMP_SPINCOUNT", "5000")
