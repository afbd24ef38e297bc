"""The roles that a researcher would give the variables before reading the questionnaire."""

import re
from typing import Any, NamedTuple

import pandas as pd

from segmentation.core.record import remembered
from segmentation.core.survey import Survey, Variable

MOST_DESCRIPTORS = 12
_DEMOGRAPHIC = re.compile(
    r"\b((pp)?age|gender|sex|income|educ|education|degree|race|ethnicity|region|state|country|city"
    r"|area|marital|relationship|occupation|employment|household|children|kids|year|born|channel"
    r"|alter|geschlecht|einkommen|kinder|âge|sexe|revenu|edad|sexo|ingresos)\b"
)
_ASKED = re.compile(r"^(how old|(what is|what's|please \w+) your|in which|where do you live)\b")
_EARLIER_SEGMENTS = re.compile(r"\b(segment|cluster|truth)\b")
_FIELDWORK = re.compile(r"\b(duration|progress|finished|status|latitude|longitude|wave)\b")
_WEIGHT = re.compile(
    r"^w$|\b((p|f|final|sample|survey)?weights?|\w*(wgt|wght)|wt|wtssall|gewicht|poids|ponderación)\b"
)
_QUALIFIER = re.compile(
    r"annual|band|bracket|cat|category|class|code|design|final|group|highest|hh|id|in|level|location"
    r"|monthly|name|note|num|number|of|post|published|raked|range|resp|respondent|s|sample|sampling"
    r"|seconds|size|status|survey|total|years|your|birth|d|q|us|eur|usd"
)


class Proposal(NamedTuple):
    basis: tuple[str, ...]
    descriptors: tuple[str, ...]
    weight: str | None
    label: str | None


def propose(survey: Survey) -> Proposal:
    # Sampling weights average about 1, which tells them from kilograms and from ratings.
    weights = [each for each in possible_weights(survey) if each.kind == "number"]
    weight = next((w.name for w in weights if 0.5 <= survey.data[w.name].mean() <= 2), None)
    basis = proposed_basis(survey, weight)
    others = [
        variable
        for variable in candidates(survey)
        if variable.name not in basis
        and not _named(variable, _WEIGHT)
        and not _named(variable, _FIELDWORK)
    ]
    others.sort(key=lambda variable: not _is_demographic(variable))
    descriptors = {variable.name for variable in others[:MOST_DESCRIPTORS]}
    ids = [name for name, variable in survey.variables.items() if variable.kind == "id"]
    in_order = tuple(name for name in survey.variables if name in descriptors)
    return Proposal(basis, in_order, weight, next(iter(ids), None))


def proposed_basis(survey: Survey, weight: str | None) -> tuple[str, ...]:
    """One family of well-answered questions: the ratings, if there are enough of them."""
    usable = [
        variable
        for variable in candidates(survey)
        if variable.name != weight
        and not _named(variable, _WEIGHT)
        and not _named(variable, _EARLIER_SEGMENTS)
        and not _named(variable, _FIELDWORK)
    ]
    answered = survey.data[[variable.name for variable in usable]].count()
    usable = [variable for variable in usable if answered[variable.name] > 0.6 * answered.max()]
    questions = [variable for variable in usable if not _is_demographic(variable)]
    ratings, numbers, ticks = (
        [variable for variable in questions if variable.kind == kind]
        for kind in ("rating", "number", "binary")
    )
    if len(ratings) >= max(3, len(numbers), len(ticks) / 3):
        chosen = ratings
    elif len(ratings + numbers) >= max(1, len(ticks)):
        chosen = ratings + numbers
    elif len(ticks) >= 3:
        chosen = ticks
    else:
        chosen = questions if len(questions) >= 3 or ratings + numbers else usable
    names = {variable.name for variable in chosen}
    return tuple(name for name in survey.variables if name in names)


@remembered
def candidates(survey: Survey) -> tuple[Variable, ...]:
    """The variables that can form or describe segments."""
    analysable = (variable for variable in survey.variables.values() if variable.analysable)
    return tuple(variable for variable in analysable if varies(survey.data[variable.name]))


def possible_weights(survey: Survey) -> list[Variable]:
    return [each for each in candidates(survey) if each.numeric and _named(each, _WEIGHT)]


def varies(answers: "pd.Series[Any]") -> bool:
    return bool(answers.min() < answers.max() if answers.dtype == float else answers.nunique() > 1)


def _words(variable: Variable) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", variable.label).lower())


def _named(variable: Variable, pattern: re.Pattern[str]) -> bool:
    """Whether the heading says only that: "Age group" does, and "Good for kids" does not."""
    words = _words(variable)
    others = [word for word in words if not pattern.search(word)]
    return len(others) < len(words) and all(map(_QUALIFIER.fullmatch, others))


def _is_demographic(variable: Variable) -> bool:
    words = " ".join(_words(variable))
    asked = _ASKED.search(words) and (
        _DEMOGRAPHIC.search(words) or "old" in words or "live" in words
    )
    return _named(variable, _DEMOGRAPHIC) or bool(asked)
