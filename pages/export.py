"""Export: what do I hand over?"""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from pages.ui import navigation, segments, text, work
from segmentation import exports
from segmentation.core.wording import count
from segmentation.exports.data import fits_excel
from segmentation.study import study_bytes
from segmentation.study.archive import SUFFIX

navigation.begin("What do I hand over?")
study, profile, names = work.segments(navigation.need_study())
survey, solution = study.survey, profile.solution


def download(label: str, ending: str, build: Callable[[], bytes], possible: bool = True) -> None:
    """The file is built on the click."""
    st.download_button(
        label,
        build,
        PurePath(survey.name).stem + ending,
        icon=":material/download:",
        on_click="ignore",
        disabled=not possible,
        help=None if possible else "The data has more rows or columns than Excel holds.",
    )


placed = count(len(solution.groups), "respondent")
text.lead(f"{placed} in {count(solution.k, 'segment')}, by {solution.method.summary}.")
with st.container(border=True):
    segments.size_bar(profile, names)

data, tables, saved = st.columns(3, border=True)
with data:
    st.subheader("Your data, with segments", anchor=False)
    st.write("Every row and column of your file, plus each person's segment number and name.")
    with st.container(horizontal=True):
        download(
            "Data as CSV",
            f" {solution.k} segments.csv",
            lambda: exports.data_csv(survey, solution, names),
        )
        download(
            "Data as Excel",
            f" {solution.k} segments.xlsx",
            lambda: exports.data_xlsx(survey, solution, names),
            fits_excel(survey),
        )
with tables:
    st.subheader("The tables", anchor=False)
    st.write("Sizes, means, cross-tabulations, members and how the segments were made.")
    download(
        "Workbook",
        " report.xlsx",
        lambda: exports.report_xlsx(exports.report(study, profile, names)),
    )
with saved:
    st.subheader("The study", anchor=False)
    st.write("The data, every choice and the names. Upload it to carry on where you left off.")
    download("Study file", SUFFIX, lambda: study_bytes(study))
text.notes(solution.notes)
