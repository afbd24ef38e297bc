"""Finding the table in a sheet of cells: its headings, its respondents and where it ends."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from segmentation.core.errors import SegmentationError
from segmentation.core.record import Bools
from segmentation.core.wording import count, quoted

TOP_ROWS = 200  # enough to see a file's layout
_NUMBER = re.compile(r"\s*[-+]?\d*[.,]?\d+\s*")
_RULING = " \t\r\n\xa0-`"
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|mean|average|summe|gesamt|mittelwert|somme|moyenne|suma|promedio):?",
    re.I,
)


class Sheet(NamedTuple):
    headings: list[str]
    cells: pd.DataFrame  # a column per heading: text, or else numbers or dates as the file had them
    notes: tuple[str, ...] = ()
    decimal: str = "."  # what the file's form suggests, for numbers that read both ways


def reach(row: Sequence[str]) -> int:
    """How far along a row the last filled cell is."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def heading_row(rows: Sequence[Sequence[str]], name: str) -> int:
    """The first row that spans the table, below any titles."""
    reaches = [reach(row) for row in rows]
    if not any(reaches):
        raise SegmentationError(f"“{name}” is empty. Export the survey again and use that file.")
    width = Counter(reversed([each for each in reaches if each])).most_common(1)[0][0]
    for at, far in enumerate(reaches):
        set_off = reaches[at + 1 : at + 2] == [0]
        if far >= width or (far > max(2, width // 2) and not set_off):
            break
    heading = [cell for cell in rows[at] if cell.strip()]
    if all(map(_NUMBER.fullmatch, heading)) and not _counts_up(heading):
        raise SegmentationError(
            f"“{name}” starts with numbers ({quoted(heading, 3)}) where the column headings "
            "should be. Add a row of headings above them."
        )
    return at


def table(headings: Sequence[str], cells: pd.DataFrame, titles: int, name: str) -> Sheet:
    """Keep the respondents: no empty rows or columns, and no row of totals."""
    headings = [*headings, *[""] * (cells.shape[1] - len(headings))]
    if (overflow := _filled(cells.iloc[:, reach(headings) :])).any():
        first = int(overflow.argmax())
        raise SegmentationError(
            f"Row {first + 1} of “{name}”, which starts {quoted(cells.iloc[first, :3].dropna())}, "
            f"has more cells than the {count(reach(headings), 'heading')}. Give every column a "
            "heading, and put quotes round any answer that contains the separator."
        )
    rows = np.flatnonzero(_filled(cells))
    columns = [
        at
        for at, heading in enumerate(headings)
        if heading.strip() or _filled(cells.iloc[:, [at]]).any()
    ]
    notes = [f"Skipped {count(titles, 'title row')} above the headings."] if titles else []
    while len(rows) > 1 and (word := _summary_word(cells.iloc[rows[-1]])):
        notes.append(f"The row “{word}” below the answers is not a respondent, and was skipped.")
        rows = rows[:-1]
    kept = cells.iloc[rows if len(rows) < len(cells) else slice(None), columns].reset_index(
        drop=True
    )
    return Sheet([headings[at] for at in columns], kept, tuple(notes))


def native_cells(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of numbers or of dates stays so. Any other becomes text."""
    column = column.infer_objects()
    if column.dtype.kind in "iufM":
        return column
    if pd.api.types.infer_dtype(column) in ("floating", "integer", "mixed-integer-float"):
        return column.astype(float)
    codes, values = pd.factorize(column)
    texts = pd.array([*map(cell_text, values), ""], dtype="str")
    return pd.Series(texts.take(codes), index=column.index)


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, date) else str(cell)


def _filled(cells: pd.DataFrame) -> Bools:
    """Which rows hold anything but a ruled line."""
    filled = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items():
        if filled.all():
            break
        rest = column[~filled]
        filled[~filled] = (
            rest.notna() if rest.dtype.kind in "iufM" else rest.str.strip(_RULING) != ""
        )
    return filled


def _counts_up(numbers: Sequence[str]) -> bool:
    """Headings such as 0, 1, 2 or 2023, 2024."""
    steps = np.diff([float(number.replace(",", ".")) for number in numbers])
    return len(steps) > 0 and bool((steps == 1).all())


def _summary_word(row: "pd.Series[Any]") -> str:
    """The word of a row that holds "Total", or the like, and then only numbers."""
    word, *rest = [text for cell in row.dropna() if (text := cell_text(cell).strip())] or [""]
    return word if _SUMMARY.fullmatch(word) and all(map(_NUMBER.fullmatch, rest)) else ""
