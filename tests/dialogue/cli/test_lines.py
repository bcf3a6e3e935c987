import io
from contextlib import redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from dialogue.cli.lines import answer_lines


def answered(chunks):
    """What was prepared and answered, in order, when the input arrives in these pieces."""
    events, coming = [], iter(chunks)

    def answer(line):
        events.append(line)
        return {}, line

    stdin = SimpleNamespace(buffer=SimpleNamespace(read1=lambda _: next(coming, b"")))
    with patch("sys.stdin", stdin), redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        answer_lines(answer, {}, False, events.append)
    return events


def test_lines_are_answered_as_they_arrive_and_together_if_they_came_so():
    assert answered([b"a\nb\nc", b"d\n"]) == [["a", "b"], "a", "b", ["cd"], "cd"]


@given(st.text("aé\n"), st.integers(1, 5))
def test_where_the_input_is_cut_changes_no_line(text, size):
    data = text.encode()
    events = answered([data[at : at + size] for at in range(0, len(data), size)])
    assert [event for event in events if isinstance(event, str)] == text.splitlines()
