"""The options of one experiment, whose defaults are the paper's (Section 3.2)."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from naming_game.errors import InputError

MOST_AGENTS = 100_000
MOST_CONCEPTS = 8_000
MOST_MEASUREMENTS = 1_000_000

GRAPH_OPTIONS = {
    "complete": (),
    "regular": ("degree",),
    "scale-free": ("attachments",),
    "small-world": ("degree", "rewiring"),
}


class Settings(BaseModel):
    """Everything that decides a run, except the rules' own parameters and the run's number."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    graph: str = "complete"
    partners: str = "curious"
    learner: str = "q"
    choose_topics: bool = False
    agents: int = Field(100, ge=2, le=MOST_AGENTS)
    concepts: int = Field(100, ge=1, le=MOST_CONCEPTS)
    degree: int = Field(20, ge=1)
    attachments: int = Field(11, ge=1)
    rewiring: float = Field(0.3, ge=0, le=1)
    iterations: int = Field(300_000, ge=1, le=10**12)
    measure_every: int = Field(100, ge=1, le=10**12)
    structure_every: int = Field(0, ge=0, le=10**12)
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _check_graph(self) -> Self:
        for name in GRAPH_OPTIONS.get(self.graph, ())[:1]:
            if (value := getattr(self, name)) >= self.agents:
                raise ValueError(
                    f"a {self.graph} graph needs {name} ({value}) below agents ({self.agents})"
                )
        if self.graph == "regular" and self.agents * self.degree % 2:
            raise ValueError("a regular graph needs an even degree or an even number of agents")
        if self.graph == "small-world" and self.degree % 2:
            raise ValueError(f"a small-world graph needs an even degree, not {self.degree}")
        return self

    @model_validator(mode="after")
    def _check_measurements(self) -> Self:
        if self.iterations > MOST_MEASUREMENTS * self.measure_every:
            raise ValueError(
                f"a run holds at most {MOST_MEASUREMENTS:,} measurements: raise measure_every"
            )
        if self.structure_every % self.measure_every:
            raise ValueError(
                f"structure_every must be a multiple of measure_every ({self.measure_every})"
            )
        return self

    def in_effect(self) -> dict[str, Any]:
        """List the settings, without those that belong to other kinds of graph."""
        others = {name for names in GRAPH_OPTIONS.values() for name in names}
        return self.model_dump(exclude=others.difference(GRAPH_OPTIONS.get(self.graph, ())))


def read_settings(options: Mapping[str, Any]) -> Settings:
    """Check options, which may be text, and tell the first fault in one line."""
    try:
        return Settings.model_validate(options)
    except ValidationError as error:
        raise invalid(error) from error


def invalid(error: ValidationError, name: str = "") -> InputError:
    """Put pydantic's first complaint in one line."""
    first = error.errors()[0]
    if first["type"] == "value_error":
        return InputError(str(first["ctx"]["error"]))
    cause = first["msg"].replace("Input", "it")
    return InputError(f"{name or first['loc'][0]} cannot be {first['input']!r:.40}: {cause}")
