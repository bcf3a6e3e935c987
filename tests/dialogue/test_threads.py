import os

import pytest

from dialogue.language import find_nlg


@pytest.mark.parametrize(("given", "policy"), [({}, "PASSIVE"), ({"OMP_WAIT_POLICY": "x"}, "x")])
def test_threads_sleep_between_operations_unless_the_user_says_otherwise(
    monkeypatch, given, policy
):
    monkeypatch.setattr(os, "environ", dict(given))
    find_nlg("plain")
    assert os.environ["OMP_WAIT_POLICY"] == policy
