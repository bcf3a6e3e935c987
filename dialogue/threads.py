"""Keeps torch's threads out of other programs' way."""

import os


def share_cores() -> None:
    """Call this before torch loads. What the user has set stands.

    By default its threads spin between our many small operations. If another program then wants
    a core, each operation waits out a time slice, and a reply takes seconds.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
