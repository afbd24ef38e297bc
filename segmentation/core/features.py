"""The basis of a segmentation: the user's options, what they taught, and the answers used."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import PositiveInt

from segmentation.core.record import Floats, Ints, Record
from segmentation.core.survey import Survey, Variable

Scaling = Literal["z", "range", "none"]
Missing = Literal["impute", "drop", "keep"]


class Filter(Record):
    """Keeps those who gave one of `answers` to a variable, or a number from `low` to `high`."""

    variable: str
    answers: tuple[str | float, ...] = ()
    low: float | None = None
    high: float | None = None

    @property
    def summary(self) -> str:
        limits = {"from": self.low, "up to": self.high}
        span = " ".join(f"{word} {limit:g}" for word, limit in limits.items() if limit is not None)
        kept = " ".join([", ".join(map(str, self.answers)), span]).strip()
        return f"{self.variable}: {kept or 'any answer'}"


class Preparation(Record):
    basis: tuple[str, ...]
    scaling: Scaling = "z"
    missing: Missing = "impute"
    weight: str | None = None
    filter: Filter | None = None
    set_aside: tuple[PositiveInt, ...] = ()  # respondents' row numbers, from 1


class Column(Record):
    """One column of the matrix: a numeric variable, or one `level` of a category as 0 or 1.

    A gap takes `fill`; then the value becomes `(value - centre) / scale`.
    """

    variable: str
    level: str | None = None
    fill: float
    centre: float
    scale: float


class Recipe(Record):
    """What was learned from the respondents, to be repeated on new rows."""

    variables: tuple[Variable, ...]
    columns: tuple[Column, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """The respondents who take part. Arrays follow `rows`, their positions in the survey."""

    survey: Survey
    preparation: Preparation
    recipe: Recipe
    rows: Ints
    answers: pd.DataFrame  # the basis variables in file order, gaps included
    weights: Floats  # mean 1
    left_out: Mapping[str, Ints]  # each reason, and the positions that it removed
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Features: {len(self.rows):,} respondents on {', '.join(self.answers.columns)}>"
