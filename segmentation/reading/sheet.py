"""Finding the table in a sheet of cells: its headings, its respondents and where it ends."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from segmentation.core.errors import SegmentationError
from segmentation.core.record import Bools
from segmentation.core.wording import count, quoted
from segmentation.reading.footer import footer_start

TOP_ROWS = 200  # enough to see a file's layout
_NUMBER = re.compile(r"\s*[-+]?\d*[.,]?\d+\s*")
_RULING = " \t\r\n\xa0-`"


class Sheet(NamedTuple):
    headings: list[str]
    cells: pd.DataFrame  # a column per heading: text, or else numbers or dates as the file had them
    notes: tuple[str, ...] = ()
    separator: str = ""

    @property
    def decimal(self) -> str:
        """What the file's form suggests, for numbers that read both ways."""
        return "," if self.separator == ";" else "."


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
    below = next((row for row in rows[at + 1 :] if reach(row)), [])
    over_numbers = [
        top for top, cell in zip(rows[at], below, strict=False) if _NUMBER.fullmatch(cell)
    ]
    heading = [cell for cell in over_numbers if _NUMBER.fullmatch(cell)]
    if len(heading) > len(over_numbers) / 2 and not _counts_up(heading, reach(rows[at])):
        raise SegmentationError(
            f"“{name}” starts with numbers ({quoted(heading, 3)}) where the column headings "
            "should be. Add a row of headings above them, with one for every column."
        )
    return at


def table(
    headings: Sequence[str], cells: pd.DataFrame, titles: int, name: str, separator: str = ""
) -> Sheet:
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
    if len(rows) and (empty := rows[-1] + 1 - len(rows)):
        notes.append(f"Skipped {count(empty, 'empty row')} among the respondents.")
    kept = cells.iloc[rows if len(rows) < len(cells) else slice(None), columns]
    sheet = Sheet([headings[at] for at in columns], kept, separator=separator)
    if (end := footer_start(kept, sheet.decimal)) < len(kept):
        footer = count(len(kept) - end, "row")
        notes.append(
            f"Skipped {footer} at the foot, from the totals under respondent {end:,} down."
        )
    return sheet._replace(cells=kept.iloc[:end].reset_index(drop=True), notes=tuple(notes))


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


def _counts_up(numbers: Sequence[str], columns: int) -> bool:
    """Headings such as 0, 1, 2 or 2023, 2024."""
    values = [float(number.replace(",", ".")) for number in numbers]
    steady = bool((np.diff(values) == 1).all())
    return steady and (len(values) >= min(max(columns, 2), 3) or 1900 < values[0] < 2100)
