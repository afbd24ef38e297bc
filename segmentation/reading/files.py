"""The way in for every kind of source."""

from io import TextIOBase
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from segmentation.core.errors import SegmentationError
from segmentation.core.survey import Survey
from segmentation.reading.delimited import read_delimited
from segmentation.reading.native import native_cells
from segmentation.reading.sheet import Sheet
from segmentation.reading.variables import typed_survey
from segmentation.reading.workbook import SIGNATURES, read_workbook


def read(source: str | PathLike[str] | BinaryIO | pd.DataFrame) -> Survey:
    """Read a survey from a CSV or Excel file, given as a path or opened, or from a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return typed_survey("survey", _from_frame(source))
    if isinstance(source, str | PathLike):
        name, content = Path(source).name, file_bytes(source)
    elif not hasattr(source, "read") or isinstance(source, TextIOBase):
        raise SegmentationError("Give a path, a file opened in binary mode or a DataFrame.")
    else:
        name, content = Path(str(getattr(source, "name", "survey"))).name, source.read()
    if not content.strip(b" \t\r\n,;|"):
        raise SegmentationError(f"“{name}” is empty. Export the survey again and use that file.")
    reader = read_workbook if content.startswith(SIGNATURES) else read_delimited
    return typed_survey(name, reader(content, name))


def file_bytes(path: str | PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise SegmentationError(f"“{path}” cannot be opened: {error.strerror}.") from None


def _from_frame(frame: pd.DataFrame) -> Sheet:
    cells = pd.DataFrame(
        {at: native_cells(column).array for at, (_, column) in enumerate(frame.items())},
        index=frame.index,
    )
    return Sheet([str(heading) for heading in frame.columns], cells)
