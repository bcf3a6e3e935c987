import csv
import json
import subprocess
import sys
import time

import pytest

from naming_game import cli, paper

SMALL = ["--agents", "10", "--concepts", "4", "--iterations", "1050"]


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["naming-game", *arguments])
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return exit_.value.code, *capsys.readouterr()

    return call


def rows(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream))


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*")}


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in (folder / "runs").glob("*.json")}


def test_help_imports_nothing_heavy():
    trace = [sys.executable, "-X", "importtime", "-m", "naming_game", "run", "--help"]
    done = subprocess.run(trace, capture_output=True, text=True, check=True)
    assert "--inverse-temperature" in done.stdout
    assert not any(name in done.stderr for name in ("numba", "numpy", "networkx", "matplotlib"))


def test_run_writes_a_row_for_each_run_and_measurement(command, tmp_path):
    options = ["--runs", "2", "--jobs", "1", "--structure-every", "500", "--out", "out", "--json"]
    status, out, _ = command("run", *SMALL, *options)
    assert (status, json.loads(out)["converged"]) == (0, 2)
    metrics = rows(tmp_path / "out" / "metrics.csv")
    expected = [(run, step) for run in (0, 1) for step in [*range(100, 1001, 100), 1050]]
    assert [(int(row["run"]), int(row["iteration"])) for row in metrics] == expected
    assert [metrics[-1][name] for name in ("ace", "acc", "dls", "ndl")] == ["1.0"] * 3 + ["1"]
    assert {row["iteration"] for row in metrics if row["treewidth"]} == {"500", "1000", "1050"}


def test_a_run_that_never_converged_is_marked(command, tmp_path):
    command("sweep", *SMALL, "--rate", "0,0.7", "--runs", "1", "--jobs", "1", "--out", "out")
    never, soon = rows(tmp_path / "out" / "convergence.csv")
    assert (never["rate"], never["converged"], never["iterations_to_converge"]) == (
        "0.0",
        "False",
        "",
    )
    assert soon["converged"] == "True"
    assert 0 < int(soon["iterations_to_converge"]) <= 1050


def test_added_points_keep_finished_runs_and_changed_ones_are_not_mixed(command, tmp_path):
    common = [*SMALL, "--runs", "2", "--jobs", "1"]
    command("sweep", *common, "--rate", "0.7", "--out", "grown")
    first = stamps(tmp_path / "grown")
    command("sweep", *common, "--rate", "0.7", "--seed", "1", "--out", "grown")
    for folder in ("grown", "fresh"):
        command("sweep", *common, "--rate", "0.6:0.8:0.1", "--out", folder)
    assert first.items() < stamps(tmp_path / "grown").items()
    assert len(stamps(tmp_path / "grown")) == 8
    assert tables(tmp_path / "grown") == tables(tmp_path / "fresh")


def test_a_killed_sweep_resumes_on_other_workers_with_the_same_results(command, tmp_path):
    options = [
        "sweep",
        *SMALL[:4],
        "--iterations",
        "100000",
        "--measure-every",
        "5000",
        "--runs=20",
    ]
    started = [sys.executable, "-m", "naming_game", *options, "--jobs", "1", "--out", "killed"]
    with subprocess.Popen(started) as process:
        while process.poll() is None and not stamps(tmp_path / "killed"):
            time.sleep(0.005)
        process.kill()
    kept = stamps(tmp_path / "killed")
    assert 0 < len(kept) < 20
    command(*options, "--jobs", "2", "--out", "killed")
    command(*options, "--jobs", "1", "--out", "whole")
    assert kept.items() < stamps(tmp_path / "killed").items()
    assert tables(tmp_path / "killed") == tables(tmp_path / "whole")


def test_a_toml_file_as_people_save_it_equals_the_options(command, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "ring.txt").write_text("a b\nb c\nc a")
    (tmp_path / "study" / "grid.toml").write_bytes(
        "\ufeffGraph = 'ring.txt'\r\n\r\nconcepts = 4\r\niterations = 50\r\nruns = 9\r\n"
        "partners = ['Random', 'CURIOUS']\r\ninverse-temperature = '-5:5:10'\r\n".encode()
    )
    status, out, _ = command(
        "sweep", "study/grid.toml", "--runs=1", "--jobs=1", "--json", "--out=a"
    )
    assert (status, len(out.splitlines())) == (0, 3)  # random matching has no temperature
    options = ["--graph=study/ring.txt", "--concepts=4", "--iterations=50", "--runs=1", "--jobs=1"]
    grid = ["--partners=random,curious", "--set", "inverse_temperature=-5,5"]
    command("sweep", *options, *grid, "--out=b")
    assert tables(tmp_path / "a") == tables(tmp_path / "b")


def test_a_files_name_stays_text(command, tmp_path):
    (tmp_path / "=[red]$x_$.txt").write_text("a b")
    options = ["--concepts=2", "--iterations=5", "--runs=1", "--jobs=1", "--out=out"]
    _, out, _ = command("sweep", "--graph", "=[red]$x_$.txt,complete", *options)
    assert "=[red]" in out
    assert rows(tmp_path / "out" / "metrics.csv")[0]["graph"] == "'=[red]$x_$.txt"
    assert command("plot", "out", "--format", "svg")[:2] == (0, "out/curves.svg\nout/grid.svg\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--agents", "many"], "agents cannot be 'many'"),
        (["run", "--iterations", "300,000"], "not 300,000"),
        (["run", "--runs", "0"], "runs must be"),
        (["run", "--jobs", "0"], "workers cannot be 0"),
        (["run", "--agents", "50000", "--concepts", "5000"], "GB of memory"),
        (["run", "--set", "rte=1"], "did you mean 'rate'"),
        (["run", "--out", "bad.toml"], "bad.toml"),
        (["sweep", "--rate", "0.7,2"], "rate cannot be '2': it should be less than or equal to 1"),
        (["sweep", "--rate", "0:1:0"], "first:last:step"),
        (["sweep", "--rate", "0:1:0.001", "--seed", "0:99:1"], "limit is 10,000"),
        (["sweep", "bad.toml"], "line 2"),
        (["sweep", "typo.toml"], "did you mean 'runs'"),
        (["plot", "nowhere"], "no config.json"),
        (["plot", "."], "version 2"),
    ],
)
def test_bad_input_gets_one_line_and_runs_nothing(command, tmp_path, arguments, cause):
    (tmp_path / "bad.toml").write_text("agents = 3\nrate = ]\n")
    (tmp_path / "typo.toml").write_text("rnus = 3")
    (tmp_path / "config.json").write_text('{"version": 2}')
    status, out, err = command(*arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert not list(tmp_path.glob("*/runs/*"))


def test_reproduce_writes_the_table_and_every_figure(command, tmp_path, monkeypatch):
    small = {"agents": 24, "concepts": 3, "iterations": 2_000}
    table, temperatures = paper.table_options, paper.temperature_options()
    monkeypatch.setattr(paper, "table_options", lambda *column: table(*column) | small)
    monkeypatch.setattr(
        paper, "temperature_options", lambda: [each | small for each in temperatures]
    )
    monkeypatch.setattr(paper, "FINAL_ACC", {column: {2_000: 0.5} for column in paper.CROSSINGS})
    monkeypatch.setattr(paper, "SNAPSHOTS", (10, 20, 30, 40))
    status, out, _ = command("reproduce", "--runs=2", "--jobs=1", "--out=out", "--json")
    assert status == 0
    first = json.loads(out.splitlines()[0])
    assert first["low"] <= first["value"] <= first["high"] < 2_000
    assert first["paper"] == 222_200
    assert len(rows(tmp_path / "out" / "table-1.csv")) == 8 * 5
    figures = sorted(path.name for path in (tmp_path / "out").glob("*.png"))
    assert figures == [f"figure-{number}.png" for number in range(2, 8)]
