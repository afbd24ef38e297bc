"""CSV and its relatives. Cells are read as text, so that nothing is changed on the way in."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import pandas as pd
import pyarrow
import pyarrow.csv
from charset_normalizer import from_bytes

from segmentation.core.errors import SegmentationError
from segmentation.reading.sheet import TOP_ROWS, Sheet, heading_row, reach, table

_SEPARATORS = "\t;,|"
_TOP_CHARACTERS = 2_000_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def read_delimited(content: bytes, name: str) -> Sheet:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=2).best()
    text = str(match)
    if match is None or len(_CONTROL.findall(text[:1000])) > 5:
        raise SegmentationError(
            f"“{name}” is neither a table of text nor an Excel workbook: it may be a picture or "
            "another kind of file under a new name. Save the survey as CSV (UTF-8) or .xlsx."
        )
    top = text[:_TOP_CHARACTERS]
    evenness = {each: _evenness(_top_rows(top, each)[0]) for each in _SEPARATORS}
    separator = max(evenness, key=evenness.__getitem__)  # a tab, where there is only one column
    spaced = top.count(separator + " ") > 0.9 * top.count(separator)
    rows, ends = _top_rows(top, separator, spaced)
    start = heading_row(rows, name)
    body, width = text[ends[start] :], max(map(len, rows[start:]))
    cells = None if spaced or body.count('"') % 2 else _regular(body, separator, width)
    # Where quotes span lines, only a strict reading tells a long answer from swallowed rows.
    if cells is None or ('"' in body and len(cells) <= body.strip().count("\n")):
        first_line = len(text[: ends[start]].splitlines()) + 1
        cells = _irregular(body, separator, spaced, width, first_line, name)
    return table(rows[start], cells, sum(map(bool, map(reach, rows[:start]))), name, separator)


def _top_rows(text: str, separator: str, spaced: bool = False) -> tuple[list[list[str]], list[int]]:
    """The first rows that can be read, and where in the text each ends."""
    lines, rows, ends = io.StringIO(text, newline=""), [], []
    with suppress(csv.Error):
        for row in islice(
            csv.reader(lines, delimiter=separator, skipinitialspace=spaced), TOP_ROWS
        ):
            rows.append(row)
            ends.append(lines.tell())
    return rows, ends


def _evenness(rows: list[list[str]]) -> tuple[float, int]:
    """The share of rows that have the commonest width, if that makes a table; then that width.

    Between decimal commas and semicolons, the commas' extra width is seldom in the heading too.
    """
    rows = [row for row in rows if reach(row)]
    widths = Counter(map(len, reversed(rows)))
    if not widths or (width := widths.most_common(1)[0][0]) == 1:
        return 0, 0
    if width == 2 and len(rows[0]) == 1:
        # One column of numbers such as 2,5 under its heading, unless a worded pair heads two.
        first = next(row for row in rows if len(row) > 1)
        if not any(map(str.isalpha, "".join(first))):
            return 0, 0
    return widths[width] / len(rows), width


def _regular(body: str, separator: str, width: int) -> pd.DataFrame | None:
    """The quick way, for a file whose rows all have `width` cells."""
    names = [str(at) for at in range(width)]
    try:
        cells: pd.DataFrame = pyarrow.csv.read_csv(
            pyarrow.py_buffer(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**24),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.large_string())),
        ).to_pandas()
    except pyarrow.ArrowInvalid:
        return None
    return cells


def _irregular(
    body: str, separator: str, spaced: bool, width: int, first_line: int, name: str
) -> pd.DataFrame:
    """Row by row, for short rows, spaces after the separator and stray quotation marks."""
    lines = io.StringIO(body, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    rows, line = [], first_line
    try:
        for row in reader:
            if reach(row) > width:
                raise SegmentationError(
                    f"Line {line} of “{name}” has {len(row)} cells where the others have {width}. "
                    "Put quotes round any answer that contains the separator."
                )
            rows.append(row[:width] + [""] * (width - len(row)))
            line = first_line + reader.line_num
    except csv.Error:
        raise SegmentationError(
            f"Line {line} of “{name}” has a quotation mark that is not closed at the end of its "
            "cell. Close or remove it."
        ) from None
    return pd.DataFrame(rows, columns=range(width), dtype="str")
