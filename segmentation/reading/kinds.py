"""Telling what kind of variable a column holds."""

import re

import numpy as np

from segmentation.core.record import Floats
from segmentation.core.survey import Kind, Variable
from segmentation.reading.answers import Cells

MOST_CATEGORIES = 60
_LOWEST, _HIGHEST = -5, 10  # of any rating scale
_YES_NO = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
_ID = re.compile(
    r"(?i:^(resp\w*|case|record|customer|user|row|serial)?[ _.]?(id|no|nr|number|#)\.?$"
    r"|[ _.]id$|^id[ _]|uuid|^(respondent|case|record|serial|index)$|^unnamed: 0$"
    r"|^(zip|post(al)?) ?(code)?$|^(tele)?phone( number| no)?$)|[a-z]I[dD]$"
)
_DATE = (
    r"(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](\d{4}|\d{2})"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d{1,2},? \d{4})([ T,].*)?"
)
_DATE_NAME = re.compile(r"(?i:(^|(?<!\bto)[ _.])(date|timestamp|datum)($|[ _.]))|[a-z]Date$")
_CARRIED = re.compile(r"\D*?(?<![\w.,])([-+]?\d+)(?![\w.,])\D*")
_OFF_SCALE = re.compile(r"^#|know|refus|applicable|n/a|no answer|not sure|prefer not")


def detect(variable: Variable, cells: Cells) -> Variable:
    """The variable with its kind, and the numbers that its words stand for."""
    numbers = cells.readings.values(variable.decimal)
    answered = ~np.isnan(numbers)
    if cells.counts[answered].sum() >= max(1, cells.counts[cells.words].sum()):
        variable = as_numbers(variable, cells)
        return variable.replace(kind=_numeric_kind(variable, cells))
    words = cells.keys[cells.words | answered]
    if len(words) and words.isin(list(_YES_NO)).all():
        return as_numbers(variable, cells).replace(kind="binary")
    return variable.replace(kind=_text_kind(variable, cells))


def as_numbers(variable: Variable, cells: Cells) -> Variable:
    """Learn the numbers in words such as "Yes", "3+" and "I love it!+5".

    Such a number must continue the scale: "Refused (99)" is no answer.
    """
    if not cells.words.any():
        return variable
    numbers = cells.readings.values(variable.decimal)
    numbers = numbers[~np.isnan(numbers)]
    low, high = numbers.min(initial=_LOWEST + 1) - 1, numbers.max(initial=_HIGHEST - 1) + 1
    codes = {
        key: float(carried[1])
        for key in cells.keys[cells.words]
        if (carried := _CARRIED.fullmatch(key))
        and not _OFF_SCALE.search(key)
        and (low <= float(carried[1]) <= high or key.endswith("+"))
    }
    if set(cells.keys[cells.words]) <= set(_YES_NO) and set(numbers) <= {0, 1}:
        codes = {key: float(number) for key, number in _YES_NO.items()}
    spelled = sorted((key for key in codes if key in cells.spellings), key=lambda k: (len(k), k))
    labels = {codes[key]: cells.spellings[key] for key in spelled}
    return variable.replace(codes=codes, value_labels=labels)


def _numeric_kind(variable: Variable, cells: Cells) -> Kind:
    numbers = cells.numbers(variable)
    answered = ~np.isnan(numbers)
    values, people = np.unique(numbers[answered]), cells.counts[answered].sum()
    if (values != np.rint(values)).any():
        return "number"
    if set(values[:3]) in ({0, 1}, {1, 2}, {0}, {1}):
        return "binary"
    if _is_id(variable.name, values, people, cells):
        return "id"
    if _DATE_NAME.search(variable.name) and values[0] > 20_000:  # a day number, or 20240131
        return "date"
    on_scale = values[0] >= _LOWEST and values[-1] <= _HIGHEST and np.ptp(values) <= 11
    return "rating" if on_scale else "number"


def _is_id(name: str, values: Floats, people: int, cells: Cells) -> bool:
    varied = len(values) > people / 2
    if _ID.search(name) and (varied or len(values) > 11):
        return True
    long_key = values[0] >= 1e11 and len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")
    running = len(values) == people >= 20 and np.ptp(values) < 1.2 * people
    if long_key or (running and not 10 < values[0] < 100):  # from there, it may be an age
        return True
    return varied and not cells.native and bool(cells.texts.str.fullmatch(r"0\d{2,}").any())


def _text_kind(variable: Variable, cells: Cells) -> Kind:
    filled = cells.keys != ""
    texts, counts = cells.texts[filled], cells.counts[filled]
    people, different = counts.sum(), cells.keys[filled].nunique()
    if not people:
        return "text"
    if counts[np.asarray(texts.str.fullmatch(_DATE))].sum() > 0.9 * people:
        return "date"
    short = (texts.str.count(" ") < 3).all()
    if different == people > 3 or (_ID.search(variable.name) and different > people / 2):
        return "id" if short and people > 0.9 * len(cells.codes) else "text"
    return "category" if different <= min(MOST_CATEGORIES, max(6, people / 2)) else "text"
