"""A column's cells as answers. The work is done once per distinct cell."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from segmentation.core.record import Bools, Floats, Ints
from segmentation.core.survey import Variable
from segmentation.reading.native import cell_text
from segmentation.reading.numbers import Readings, read_numbers

# Among numbers these mean "no answer". Among words, "NA" may be North America.
_NO_ANSWER = ["", "na", "n/a", "n.a", "nan", "null", "-", "--", "?", "#n/a", "#null!", "missing"]


class Cells:
    """The distinct cells of a column, and which of them each respondent has."""

    def __init__(self, column: "pd.Series[Any]") -> None:
        self.column = column
        self.codes, self.distinct = pd.factorize(column, use_na_sentinel=False)
        self.counts: Ints = np.bincount(self.codes, minlength=len(self.distinct))
        self.native = column.dtype.kind in "iuf"

    @cached_property
    def verbatim(self) -> "pd.Index[str]":
        if self.column.dtype.kind in "iufM":
            texts = ["" if pd.isna(cell) else cell_text(cell) for cell in self.distinct]
            return pd.Index(texts, dtype="str")
        return self.distinct.astype("str").fillna("")

    @cached_property
    def texts(self) -> "pd.Index[str]":
        """Without stray spaces, and with one spelling of accents and digits."""
        texts = self.verbatim
        if not texts.str.isascii().all():
            texts = texts.str.normalize("NFC").str.translate(_WIDE_AND_HIDDEN)
        return texts.str.strip()

    @cached_property
    def keys(self) -> "pd.Index[str]":
        """The same for answers that differ only in letter case or a closing full stop."""
        return self.texts.str.lower().str.removesuffix(".")

    @cached_property
    def readings(self) -> Readings:
        if not self.native:
            return read_numbers(self.texts)
        numbers = self.distinct.to_numpy(dtype=float, na_value=np.nan)
        numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        return Readings(numbers, numbers)

    @cached_property
    def words(self) -> Bools:
        """Which distinct cells hold an answer that is not a number."""
        if self.native:
            return np.asarray(self.distinct.isin([np.inf, -np.inf]))
        words: Bools = np.isnan(self.readings.values("."))
        return words & ~self.keys.isin(_NO_ANSWER) if words.any() else words

    @cached_property
    def spellings(self) -> "pd.Series[str]":
        """The commonest spelling of each key."""
        frame = pd.DataFrame({"key": self.keys, "text": self.texts, "count": self.counts})
        frame = frame.groupby(["key", "text"], as_index=False).sum()
        commonest = frame.sort_values("count", ascending=False, kind="stable").drop_duplicates(
            "key"
        )
        return commonest.set_index("key")["text"]

    def numbers(self, variable: Variable) -> Floats:
        """The number of each distinct cell."""
        numbers = self.readings.values(variable.decimal)
        if variable.codes:
            coded = self.keys.map(variable.codes).to_numpy(dtype=float)
            numbers = np.where(np.isnan(coded), numbers, coded)
        return numbers

    def answers(self, variable: Variable) -> Any:
        """Each respondent's answer, with gaps where there is none."""
        if variable.numeric:
            return self.numbers(variable)[self.codes]
        if variable.kind == "category":
            texts = self.spellings.reindex(self.keys)
            levels = sorted(set(texts) - {""}, key=_natural)
            codes = pd.Index(levels, dtype="str").get_indexer(pd.Index(texts))
            return pd.Categorical.from_codes(codes[self.codes], pd.Index(levels, dtype="str"))
        return self.texts.where(self.texts != "").take(self.codes).array


_WIDE_AND_HIDDEN = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\xa0\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\u200b\ufeff")),
}


def _natural(text: str) -> list[Any]:
    """Sorts "Band 2" before "Band 10", and "$9,000" before "$30,000"."""
    parts = re.split(
        r"(\d+)",
        re.sub(r"^(less than|under|below|up to|<) ?\D*", " ", text.lower().replace(",", "")),
    )
    return [[part.zfill(20) if at % 2 else part for at, part in enumerate(parts)], text]
