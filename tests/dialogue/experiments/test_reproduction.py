import csv

import pytest

from dialogue.experiments import design, reproduction, tables
from dialogue.experiments.design import Size

TINY = Size(3, 1, 2, 1, dialogues=1, rulebooks=1, compared=1, games=1, matches=1)


def test_an_interval_is_across_seeds_and_not_dialogues():
    records = [{"game": "g", "seed": seed, "x": x} for seed, x in [(0, 0), (0, 2), (1, 3), (1, 3)]]
    (row,) = tables.summarise(records, ["game"], tables.means("x"))
    assert (row["x"], row["seeds"], row["count"]) == (2, 2, 4)
    assert row["x_margin"] == pytest.approx(12.706, abs=0.001)


def test_it_writes_every_table_and_plot_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(design, "GAMES", ("quarto",))
    monkeypatch.setattr(reproduction, "PLAYERS", ("two-ply",))
    written = reproduction.reproduce(tmp_path, TINY)
    names = [f"figure-{n}" for n in (3, 4)] + [f"table-{n}" for n in (2, 3, 4)]
    assert {f"{name}.{kind}" for name in names for kind in ("csv", "png")} < {
        p.name for p in written
    }
    with (tmp_path / "table-3.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["policy"] != "trained"]
    found = {(row["agent"], row["policy"], row["informativeness"]) for row in rows}
    assert found == {
        (agent, design.level_name(own), str(partner))
        for agent in ("paper", "default")
        for own, partner in design.CONDITIONS
    }
    before = (tmp_path / "returns.csv").read_text()
    assert before.count(",prior mean,") == before.count(",adaptive,") == 3
    monkeypatch.setattr(reproduction, "run_study", None)
    monkeypatch.setattr(reproduction.plots, "PLOTS", {})
    reproduction.reproduce(tmp_path, TINY)
    assert (tmp_path / "returns.csv").read_text() == before
    monkeypatch.setattr(reproduction, "source_digest", lambda: "of other code")
    with pytest.raises(TypeError, match="not callable"):  # It sets out to hold the runs again.
        reproduction.reproduce(tmp_path, TINY)
