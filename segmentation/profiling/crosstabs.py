"""A descriptor against the segments."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from segmentation.core.errors import SegmentationError
from segmentation.core.record import Floats, Ints
from segmentation.core.survey import Variable
from segmentation.core.table import COUNT, MEAN, SHARE, Table
from segmentation.numerics import weighted
from segmentation.profiling.profile import Profile, number_format
from segmentation.profiling.tables import headings

_MOST_VALUES = 12  # a number with more is shown in quartile bands


class ChiSquare(NamedTuple):
    value: float
    freedom: int
    p: float
    cramers_v: float
    sparse: float  # the share of cells that expect fewer than 5


class Crosstab(NamedTuple):
    """`counts` is weighted, with a row per answer and a column per segment."""

    answers: list[str]
    counts: Floats
    test: ChiSquare | None
    finding: str
    table: Table

    @property
    def column_shares(self) -> Floats:
        return weighted.ratio(self.counts, self.counts.sum(axis=0))


def crosstab(profile: Profile, names: Sequence[str], descriptor: str) -> Crosstab:
    features, k = profile.features, profile.solution.k
    variable = features.survey.variable(descriptor)
    if not variable.analysable:
        raise SegmentationError(
            f"“{variable.label}” is no number or category, so it cannot be tabulated."
        )
    given = features.survey.data[descriptor].iloc[features.rows]
    asked = given.notna().to_numpy()
    given, groups, weights = given[asked], profile.solution.groups[asked], features.weights[asked]
    codes, answers = _answer_codes(variable, given)
    counts = np.bincount(codes * k + groups, weights, len(answers) * k).reshape(-1, k).astype(float)
    test = chi_square(counts, weighted.effective_base(weights))

    cells = np.column_stack([counts.sum(axis=1), counts])
    figures = {
        "N": (cells, COUNT),
        "Row %": (weighted.ratio(cells, cells[:, :1]), SHARE),
        "Column %": (weighted.ratio(cells, cells.sum(axis=0)), SHARE),
    }
    rows = [
        (answer if figure == "N" else "", figure, values[at], show)
        for at, answer in enumerate(answers)
        for figure, (values, show) in figures.items()
    ]
    people = np.append(len(groups), np.bincount(groups, minlength=k))
    rows.append(("Base", "Respondents", people, COUNT))
    if features.preparation.weight:
        rows.append(("", "Weighted", cells.sum(axis=0), COUNT))
    if variable.numeric and len(answers) > 2:
        values = given.to_numpy(dtype=float, copy=True)[:, None]
        means = np.append(
            weighted.means(values, weights), weighted.group_means(values, weights, groups, k)
        )
        rows.append(("", "Mean", means, COUNT if number_format(values) == COUNT else MEAN))
    labels, kinds, numbers, formats = zip(*rows, strict=True)
    columns = dict(zip(["Total", *headings(names)], np.array(numbers, dtype=float).T, strict=True))
    table = Table(
        variable.label,
        pd.DataFrame({"Answer": labels, "Figure": kinds, **columns}),
        dict.fromkeys(columns, tuple(formats)),
        _footnotes(test, bool(features.preparation.weight), descriptor in features.answers),
    )
    return Crosstab(answers, counts, test, _finding(variable, test, counts, answers), table)


def chi_square(counts: Floats, base: float) -> ChiSquare | None:
    """Pearson's test, with the counts rescaled to the effective base."""
    counts = counts[counts.sum(axis=1) > 0][:, counts.sum(axis=0) > 0]
    if min(counts.shape) < 2:
        return None
    observed = counts * base / counts.sum()
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / base
    value = float(((observed - expected) ** 2 / expected).sum())
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    strength = float(np.sqrt(value / base / (min(counts.shape) - 1)))
    return ChiSquare(value, freedom, float(chdtrc(freedom, value)), strength, (expected < 5).mean())


def _answer_codes(variable: Variable, given: "pd.Series[Any]") -> tuple[Ints, list[str]]:
    codes, values = pd.factorize(given, sort=True)
    if not variable.numeric or len(values) <= _MOST_VALUES:
        return codes, [variable.answer_label(value) for value in values]
    quartiles = np.quantile(codes, [0.25, 0.5, 0.75], method="lower")
    starts = np.unique([0, *(quartiles + 1), len(values)])
    bands = [
        " to ".join(dict.fromkeys([_bound(values[low]), _bound(values[high - 1])]))
        for low, high in pairwise(starts)
    ]
    return np.searchsorted(starts, codes, side="right") - 1, bands


def _bound(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.5g}"


def _finding(
    variable: Variable, test: ChiSquare | None, counts: Floats, answers: Sequence[str]
) -> str:
    if test is None:
        return f"“{variable.label}” has too few different answers here to compare the segments."
    if test.p >= 0.05:
        return f"The segments do not clearly differ on “{variable.label}”."
    degree = (
        "strongly"
        if test.cramers_v >= 0.3
        else "moderately"
        if test.cramers_v >= 0.15
        else "slightly"
    )
    caution = ", though the counts are too small to be sure" if test.sparse > 0.2 else ""
    total, sizes = counts.sum(axis=1) / counts.sum(), counts.sum(axis=0)
    expected = np.outer(total, sizes)
    excess = weighted.ratio(counts - expected, np.sqrt(expected))
    answer, group = np.unravel_index(np.nanargmax(excess), counts.shape)
    return (
        f"The segments differ {degree} on “{variable.label}”{caution}: "
        f"{counts[answer, group] / sizes[group]:.0%} of segment {group + 1} are "
        f"“{answers[int(answer)]}”, against {total[answer]:.0%} overall."
    )


def _footnotes(test: ChiSquare | None, is_weighted: bool, in_basis: bool) -> tuple[str, ...]:
    notes = []
    if test:
        p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
        notes.append(
            f"Chi-square = {test.value:,.2f}, df = {test.freedom}, {p}. "
            f"Cramér's V = {test.cramers_v:.2f}."
        )
        if test.sparse > 0.2:
            notes.append(f"{test.sparse:.0%} of cells expect under 5 people, so p is unreliable.")
    if is_weighted:
        notes.append("N and percentages are weighted; the test uses Kish's effective base.")
    if in_basis:
        notes.append("This variable formed the segments, so the test is only descriptive.")
    return tuple(notes)
