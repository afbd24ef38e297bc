"""Totals, and the remarks below them, at the foot of a table."""

import re
from functools import cache

import numpy as np
import pandas as pd

from segmentation.core.record import Floats
from segmentation.reading.answers import Cells

_TAIL = 6  # rows
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|somme|suma):?")
_MEAN = re.compile(r"(mean|average|mittelwert|moyenne|promedio):?")


def footer_start(cells: pd.DataFrame, decimal: str) -> int:
    """The first row that sums up those above it, or else the number of rows.

    "Average" is also an answer, so a mean must be the only one of its word and must add up.
    """
    first = max(2, len(cells) - _TAIL)
    tail = [Cells(column) for _, column in cells.iloc[first:].items()]
    keys = np.array([column.keys[column.codes] for column in tail], dtype=object).T
    figures = np.array([column.readings.values(decimal)[column.codes] for column in tail]).T

    @cache
    def whole(at: int) -> Cells:
        return Cells(cells.iloc[:, at])

    def above(row: int, at: int) -> Floats:
        numbers = whole(at).readings.values(decimal)[whole(at).codes[:row]]
        return numbers[~np.isnan(numbers)]

    def is_sum(row: int, at: int) -> bool:
        numbers, figure = above(row, at), figures[row - first, at]
        return len(numbers) >= 5 and figure > numbers.max() and np.isclose(figure, numbers.sum())

    def is_mean(row: int, at: int) -> bool:
        numbers = above(row, at)
        return len(numbers) > 0 and abs(figures[row - first, at] - numbers.mean()) <= 0.051

    for row, (texts, numbers) in enumerate(zip(keys, figures, strict=True), first):
        counted = np.flatnonzero(~np.isnan(numbers)).tolist()
        worded = np.flatnonzero(np.isnan(numbers) & (texts != "")).tolist()
        if len(worded) > 1 or not counted:
            continue
        word = texts[worded[0]] if worded else ""
        if not word and len(counted) > 1 and all(is_sum(row, at) for at in counted):
            return row
        if _TOTAL.fullmatch(word) or (
            _MEAN.fullmatch(word) and all(is_mean(row, at) for at in counted)
        ):
            labels = whole(worded[0])
            if labels.counts[labels.keys == word].sum() == 1:
                return row
    return len(cells)
