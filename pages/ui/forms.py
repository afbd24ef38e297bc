"""Widgets for the study's choices."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import state
from segmentation.core.features import Filter
from segmentation.core.solution import Method
from segmentation.preparation import candidates
from segmentation.study import Study, choose
from segmentation.study.overview import answer_labels


def choice(
    study: Study, name: str, convert: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """Arguments that tie a widget to a field of the choices, or of their preparation."""
    value = {**dict(study.choices), **dict(study.choices.preparation)}[name]
    shown = list(value) if isinstance(value, tuple) else value
    return state.bound(name, shown, lambda latest, new: choose(latest, **{name: convert(new)}))


def variables(study: Study, name: str, label: str, offered: Sequence[str], help: str) -> None:
    """Pick one variable or several, by their wording."""
    every = study.survey.variables
    value = {**dict(study.choices), **dict(study.choices.preparation)}[name]
    several = isinstance(value, tuple)
    allowed = {*offered, *(value if several else [value])}
    widget: Any = (
        partial(st.multiselect, wrap=True) if several else partial(st.selectbox, index=None)
    )
    widget(
        label,
        [each for each in every if each in allowed],
        format_func=lambda each: every[each].label,
        placeholder="None",
        help=help,
        **choice(study, name),
    )


def options(study: Study, name: str, label: str, meanings: Mapping[str, tuple[str, str]]) -> None:
    st.radio(
        label,
        list(meanings),
        format_func=lambda value: meanings[value][0],
        captions=[caption for _, caption in meanings.values()],
        **choice(study, name),
    )


def method_options(method: Method) -> None:
    """A widget per field of the method."""
    fields = method.model_json_schema()["properties"]
    shown = {name: field for name, field in fields.items() if name not in ("name", *method.unused)}
    for column, (name, field) in zip(st.columns(max(2, len(shown))), shown.items(), strict=False):
        tied = state.bound(
            f"{method.name}:{name}", getattr(method, name), partial(_set_option, name)
        )
        if "enum" in field:
            words = {each: each.replace("_", " ").title() for each in field["enum"]}
            labels = field.get("labels", words)
            column.selectbox(field["title"], list(labels), format_func=labels.__getitem__, **tied)
        else:
            limits = field["anyOf"][0]
            column.number_input(
                field["title"],
                limits["minimum"],
                limits["maximum"],
                None,
                placeholder="Automatic",
                **tied,
            )
        column.caption(field["description"])


def subgroup(study: Study) -> None:
    rule, survey = study.choices.preparation.filter, study.survey
    st.selectbox(
        "Only a subgroup, by",
        list(
            dict.fromkeys(
                [*(each.name for each in candidates(survey)), *([rule.variable] if rule else [])]
            )
        ),
        index=None,
        format_func=lambda name: survey.variables[name].label,
        placeholder="Everyone takes part",
        **state.bound(
            "filter",
            rule and rule.variable,
            lambda latest, name: choose(latest, filter=name and Filter(variable=name)),
        ),
    )
    if rule is None:
        return

    def tied(field: str, value: object) -> dict[str, Any]:
        def change(latest: Study, new: object) -> Study:
            current = latest.choices.preparation.filter
            return choose(latest, filter=current and current.replace(**{field: new}))

        return state.bound(f"filter:{field}", value, change)

    if survey.variables[rule.variable].kind != "number" or rule.answers:
        answers = list(dict.fromkeys([*answer_labels(survey, rule.variable), *rule.answers]))
        st.multiselect(
            "Who answered", answers, placeholder="Anything", **tied("answers", list(rule.answers))
        )
    if survey.variables[rule.variable].kind == "number" or (rule.low, rule.high) != (None, None):
        low, high = st.columns(2)
        low.number_input("From", value=None, format="%g", **tied("low", rule.low))
        high.number_input("Up to", value=None, format="%g", **tied("high", rule.high))


def _set_option(name: str, study: Study, value: object) -> Study:
    return choose(study, method=study.choices.method.replace(**{name: value}))
