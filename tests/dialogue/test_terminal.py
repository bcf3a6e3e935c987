import io
import os
import sys
import threading

import pexpect

from dialogue.terminal import MAX_LINE, Terminal
from games.equipment import load_equipment

UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"


def stream(data=b"", encoding="utf-8"):
    return io.TextIOWrapper(io.BytesIO(data), encoding=encoding)


def on_a_screen(code):
    prelude = "from dialogue.terminal import Terminal; from games.rulebook import *; t = Terminal()"
    child = pexpect.spawn(
        sys.executable,
        ["-c", f"{prelude}\n{code}"],
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"},
        encoding="utf-8",
        dimensions=(30, 60),
        timeout=30,
    )
    child.delaybeforesend = None
    return child


def test_text_is_never_styled_and_fits_any_console():
    out = stream(encoding="ascii")
    Terminal(stream(), out, stream()).say("[bold]hi[/] [/oops] :smile: \x1b[2J 🎲")
    assert out.buffer.getvalue() == b"[bold]hi[/] [/oops] :smile: ?[2J ?\n"


def test_a_pipe_gives_plain_lines_whatever_its_bytes():
    data = b"\xef\xbb\xbfone\r\n\xff\n\n" + b"x" * 10**6 + b"\nlast"
    terminal = Terminal(stream(data), stream(), stream())
    lines = [terminal.ask() for _ in range(6)]
    assert lines == ["one", "\ufffd", "", "x" * (MAX_LINE + 1), "last", None]
    assert terminal.pick_board(load_equipment("quarto")) is None


def test_a_huge_paste_is_one_cut_line_and_ctrl_c_ends_input():
    child = on_a_screen("while (line := t.ask('? ')) is not None: print('got', len(line))")
    for paste in ("\x1b[200~" + "x" * 10**6 + "\x1b[201~", "x" * 10**5 + "\r"):
        child.expect_exact("?")
        threading.Thread(target=child.send, args=[paste], daemon=True).start()
        child.expect_exact(f"got {MAX_LINE + 1}")
    child.expect_exact("?")
    child.send("ok\r")
    child.expect_exact("got 2")
    child.expect_exact("?")
    child.sendintr()
    assert "Traceback" not in child.read()
    assert child.wait() == 0


def test_arrow_keys_show_a_demonstration():
    child = on_a_screen("print(t.pick_board(standard_rulebook('quarto').equipment))")
    child.expect_exact("Esc")
    child.send(f"t{RIGHT} {RIGHT}  {UP}{UP}{DOWN}dh\r")
    child.expect_exact("{0: {'height': 'tall'}, 1: {'height': 'tall'},")
    assert "6: {'color': 'dark', 'fill': 'hollow'}}" in child.read()


def test_arrow_keys_pick_and_place_pieces():
    child = on_a_screen(
        "from dialogue.table.game import play; play(standard_rulebook('quarto'), t, level='easy')"
    )
    child.expect_exact("me>")
    child.send(f"{RIGHT}{RIGHT}\r")
    child.expect(r"I play (\w\d)")
    taken = child.match[1]
    child.expect_exact("LTRH")
    child.expect_exact("move>")
    child.send(f"{LEFT * 4}{DOWN * (3 if taken != 'a1' else 0)}\r")
    child.expect_exact("me>")
    child.sendeof()
    assert "Traceback" not in child.read()
    assert child.wait() == 0
