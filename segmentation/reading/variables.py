"""From a sheet of cells to a Survey of typed variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from segmentation.core import progress
from segmentation.core.errors import SegmentationError
from segmentation.core.survey import NUMERIC, Kind, Survey, Variable
from segmentation.core.wording import count, listing, quoted, row_list, unique_names
from segmentation.reading.answers import Cells
from segmentation.reading.kinds import MOST_CATEGORIES, as_numbers, detect
from segmentation.reading.sheet import Sheet


def typed_survey(name: str, sheet: Sheet) -> Survey:
    if sheet.cells.empty:
        raise SegmentationError(
            f"“{name}” has headings but no respondents below them. Export it with the answers."
        )
    tidy = (" ".join(heading.split()) for heading in sheet.headings)
    names = unique_names(heading or f"Column {at}" for at, heading in enumerate(tidy, 1))
    frame = sheet.cells.set_axis(names, axis=1)
    columns = [Cells(frame[each]) for each in names]
    marks = []
    for at, cells in enumerate(columns):
        progress.report("Reading the columns", at / len(columns))
        marks.append(cells.readings.decimal)
    usual = max(sheet.decimal + ".,", key=marks.count)
    variables, data = {}, {}
    for each, heading, cells, mark in zip(names, sheet.headings, columns, marks, strict=True):
        blank = Variable(name=each, label=each, heading=heading, kind="text", decimal=mark or usual)
        variables[each], data[each] = _read(detect(blank, cells), cells)
    if sheet.separator not in ("", ",") and not any(marks):
        _refuse_two_way_numbers(name, names, columns, usual)
    _refuse_second_heading(name, variables, columns)
    return Survey(name, frame, pd.DataFrame(data, index=frame.index), variables, sheet.notes)


def restored_survey(
    name: str, cells: pd.DataFrame, variables: Sequence[Variable], notes: tuple[str, ...]
) -> Survey:
    """Read cells as they were read before, detecting nothing."""
    data = {each.name: Cells(cells[each.name]).answers(each) for each in variables}
    by_name = {each.name: each for each in variables}
    return Survey(name, cells, pd.DataFrame(data, index=cells.index), by_name, notes)


def with_kind(survey: Survey, name: str, kind: Kind) -> Survey:
    """The survey with one variable read as another kind."""
    variable = survey.variable(name).replace(kind=kind, codes={}, value_labels={})
    cells = Cells(survey.cells[name])
    if kind in NUMERIC:
        variable = as_numbers(variable, cells)
    levels = cells.spellings.drop("", errors="ignore") if kind in ("binary", "category") else None
    if kind == "binary" and levels is not None and np.isnan(cells.numbers(variable)).all():
        labels = dict(enumerate(levels.sort_index()))
        codes = {key: code for code, key in enumerate(levels.sort_index().index)}
        variable = variable.replace(codes=codes, value_labels=labels)
    variable, answers = _read(variable, cells)
    different = pd.Series(answers).nunique()
    if kind in NUMERIC and not different:
        raise SegmentationError(f"“{name}” holds no numbers, so it cannot be a {kind}.")
    if different > (most := {"binary": 2, "category": MOST_CATEGORIES}.get(kind, different)):
        raise SegmentationError(
            f"“{name}” has {different:,} different answers, and a {kind} has at most {most}."
        )
    data = survey.data.copy(deep=False)
    data[name] = answers
    return replace(survey, data=data, variables={**survey.variables, name: variable})


def _read(variable: Variable, cells: Cells) -> tuple[Variable, pd.Categorical]:
    return variable.replace(notes=tuple(_notes(variable, cells))), cells.answers(variable)


def _notes(variable: Variable, cells: Cells) -> Iterator[str]:
    if not cells.words.any():
        return
    numbers = cells.numbers(variable)
    if not variable.numeric:
        if variable.kind != "id" and cells.counts[~np.isnan(numbers)].sum() > len(cells.codes) / 5:
            yield (
                f"“{variable.name}” mixes numbers with text such as "
                f"{quoted(cells.texts[cells.words], 2)}, so it is not read as numbers."
            )
        return
    if (strays := cells.words & np.isnan(numbers)).any():
        rows = np.flatnonzero(strays[cells.codes]) + 1
        yield (
            f"“{variable.name}” has text among its numbers: {quoted(cells.texts[strays], 3)} in "
            f"{row_list(rows)}, treated as {count(len(rows), 'missing answer')}."
        )
    if carried := [
        f"“{text}” as {number:g}"
        for number, text in sorted(variable.value_labels.items())
        if any(map(str.isdigit, text))
    ]:
        yield f"“{variable.name}” reads {listing(carried)}."


def _refuse_two_way_numbers(
    name: str, names: Sequence[str], columns: Sequence[Cells], decimal: str
) -> None:
    """With no other evidence, 1.250 among semicolons, or beside 980, could be either number."""
    for column, cells in zip(names, columns, strict=True):
        point, comma = cells.readings
        unclear = np.abs(point - comma) > 0
        doubt = (decimal == "," and (point < comma).any()) or (point[~unclear] >= 100).any()
        if unclear.any() and doubt and not cells.words.any():
            raise SegmentationError(
                f"In “{name}”, the mark in {quoted(cells.texts[unclear], 1)} under “{column}” "
                "could mean decimals or thousands. Save the file as .xlsx, or without thousands "
                "separators."
            )


def _refuse_second_heading(
    name: str, variables: Mapping[str, Variable], columns: Sequence[Cells]
) -> None:
    numeric = [
        cells
        for variable, cells in zip(variables.values(), columns, strict=True)
        if variable.numeric and not variable.codes
    ]
    worded = [cells.texts[cells.codes[0]] for cells in numeric if cells.words[cells.codes[0]]]
    if len(worded) > max(1, len(numeric) / 2):
        raise SegmentationError(
            f"“{name}” seems to have a second row of headings or units ({quoted(worded, 3)}) "
            "above the answers. Keep one row of headings."
        )
