"""Writing Excel cells by their type, so that text never becomes a formula or a link."""

import io
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from itertools import repeat
from typing import Any

import pandas as pd
import xlsxwriter

from segmentation.core.table import Format
from segmentation.reading.native import cell_text

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_HEADING = {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1, "bg_color": "#EEF0F6"}


class Book:
    """Rows go to disk as they are written, so write each sheet from the top down."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._book = xlsxwriter.Workbook(
            self._buffer, {"constant_memory": True, "remove_timezone": True}
        )
        self.style = cache(lambda **properties: self._book.add_format(properties))
        self.heading = self.style(**_HEADING)

    def sheet(self, name: str, widths: Sequence[int]) -> Any:
        sheet = self._book.add_worksheet(name)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        return sheet

    def number_heading(self, underline: str | None) -> Any:
        rule = {"bottom": 5, "bottom_color": underline} if underline else {}
        return self.style(
            **_HEADING | {"align": "right", "left": 1, "left_color": "#FFFFFF"} | rule
        )

    def number_style(self, show: Format) -> Any:
        digits = ("#,##0" if show.grouped else "0") + ("." + "0" * show.decimals).rstrip(".")
        return self.style(num_format=digits + "%" * show.percent, valign="top")

    def write_row(
        self, sheet: Any, row: int, cells: Iterable[Any], styles: Iterable[Any] = repeat(None)
    ) -> None:
        for column, (cell, style) in enumerate(zip(cells, styles, strict=False)):
            if isinstance(cell, str):
                if cell.startswith("<r>") and cell.endswith("</r>"):
                    # xlsxwriter would take this for its own markup, and write it unescaped.
                    sheet.write_rich_string(
                        row, column, cell[0], cell[1], cell[2:], *filter(None, [style])
                    )
                elif cell:
                    sheet.write_string(row, column, cell, style)
            elif pd.isna(cell):
                continue
            elif isinstance(cell, date):
                clock = " hh:mm:ss" if ":" in cell_text(cell) else ""
                sheet.write_datetime(row, column, cell, self.style(num_format=f"yyyy-mm-dd{clock}"))
            else:
                sheet.write_number(row, column, cell, style)

    def content(self) -> bytes:
        self._book.close()
        return self._buffer.getvalue()
