"""Excel workbooks."""

import io

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from segmentation.core.errors import SegmentationError
from segmentation.core.wording import quoted
from segmentation.reading.native import cell_text, native_cells
from segmentation.reading.sheet import TOP_ROWS, Sheet, heading_row, table

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and xls


def read_workbook(content: bytes, name: str) -> Sheet:
    """Read the sheet with the most cells, as the others are usually covers and code lists."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (
            book.get_sheet_by_name(each, load_merged_cells=False) for each in book.sheet_names
        )
        largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        rows = largest.to_python()
    except (CalamineError, ValueError):
        raise SegmentationError(
            f"“{name}” cannot be opened as an Excel workbook. It may be damaged, protected by a "
            "password or another kind of file. Save it again as .xlsx or CSV."
        ) from None
    top = [[cell_text(cell) for cell in row] for row in rows[:TOP_ROWS]]
    start = heading_row(top, name)
    body = pd.DataFrame(rows[start + 1 :], columns=range(len(top[0])), dtype=object)
    cells = pd.DataFrame(
        {at: native_cells(column.mask(column == "")) for at, column in body.items()}
    )
    sheet = table(top[start], cells, sum(map(any, top[:start])), name)
    if others := [each for each in book.sheet_names if each != largest.name]:
        note = f"Read the largest sheet, “{largest.name}”, and not {quoted(others)}."
        return sheet._replace(notes=(note, *sheet.notes))
    return sheet
