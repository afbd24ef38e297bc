"""A method's options, and the segments that it finds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from segmentation.core.features import Features, Preparation, Recipe
from segmentation.core.record import Floats, Ints, Record

Distance = Literal["euclidean", "squared_euclidean", "manhattan", "chebyshev"]


@dataclass(frozen=True, eq=False)
class Rule:
    """Places a prepared row in the segment of the nearest prototype: a centre or an exemplar."""

    prototypes: Floats
    segments: Ints
    distance: Distance = "euclidean"


@dataclass(frozen=True, eq=False)
class Fit:
    """What a method hands back. Groups run from 0, one per distinct row, in any order."""

    groups: Ints
    rule: Rule
    tree: Floats | None = None
    statistics: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


Fitter = Callable[[int, np.random.Generator], Fit]


class Method(Record):
    """Options only. The fields drive the page's form, the command line and the study file."""

    title: ClassVar[str]
    when: ClassVar[str]  # one line on when to use it
    shorthands: ClassVar[Mapping[str, Mapping[str, str]]]  # command-line names and their options

    name: str

    @property
    def summary(self) -> str:
        """The method and its options in a phrase."""
        raise NotImplementedError

    @property
    def metric(self) -> Distance:
        """The distance by which its segments are judged."""
        return "euclidean"

    @property
    def unused(self) -> tuple[str, ...]:
        """The options that make no difference, given the others."""
        return ()

    def fitter(self, features: Features) -> Fitter:
        """Do the work that every k shares, and return the function that fits one k."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Segments numbered from 1, largest first. A respondent who was left out has no label."""

    labels: "pd.Series[int]"
    statistics: Mapping[str, float]
    tree: Floats | None
    rule: Rule
    preparation: Preparation
    recipe: Recipe
    method: Method
    seed: int
    left_out: Mapping[str, Ints]
    notes: tuple[str, ...]

    @cached_property
    def numbers(self) -> Ints:
        """The labels as a plain array, with 0 for those left out."""
        return self.labels.to_numpy(dtype=np.int32, na_value=0)

    @cached_property
    def groups(self) -> Ints:
        """The segment of each row used, counted from 0."""
        return self.numbers[self.numbers > 0].astype(np.intp) - 1

    @cached_property
    def k(self) -> int:
        return int(self.numbers.max())

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """An id per segment that depends on its members, not on its number."""
        members = (np.packbits(self.numbers == number) for number in range(1, self.k + 1))
        return tuple(blake2b(bits.tobytes(), digest_size=8).hexdigest() for bits in members)

    def __repr__(self) -> str:
        sizes = "/".join(map(str, np.bincount(self.groups)))
        return f"<Solution: {self.method.summary}, {self.k} segments of {sizes}>"


@dataclass(frozen=True, eq=False)
class Sweep(Mapping[int, Solution]):
    """The solutions of one method by k. A k that is not possible is absent, with a note."""

    features: Features
    solutions: Mapping[int, Solution]
    notes: tuple[str, ...] = ()

    __hash__ = object.__hash__
    __eq__ = object.__eq__

    def __getitem__(self, k: int) -> Solution:
        return self.solutions[k]

    def __iter__(self) -> Iterator[int]:
        return iter(self.solutions)

    def __len__(self) -> int:
        return len(self.solutions)
