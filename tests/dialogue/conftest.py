import json

import pytest
from typer.testing import CliRunner

from dialogue.cli.main import app


class Tutee:
    """Runs the real commands in this process, with `typed` as the lines of standard input."""

    def __call__(self, *arguments, typed=()):
        stdin = "".join(f"{line}\n" for line in typed)
        arguments = list(map(str, arguments))
        result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    def tables(self, *arguments):
        """The `--json` rows of a command, by their table."""
        tables = {}
        for row in map(json.loads, self(*arguments, "--json").splitlines()):
            tables.setdefault(row.pop("table"), []).append(row)
        return tables


@pytest.fixture
def tutee(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Tutee()
