"""Data: did my file arrive whole?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import streamlit as st

from pages.ui import navigation, show, state, text, work
from segmentation.core.errors import SegmentationError
from segmentation.core.survey import Kind
from segmentation.core.wording import count
from segmentation.reading import SAMPLES
from segmentation.study import Study, autosave, begin, retype, study_from
from segmentation.study.overview import reading_notes, variable_list

PREVIEW_ROWS = 200
WELCOME = {
    "1. Bring your answers": "One row per respondent, under a row of headings. The file stays on "
    "the machine that runs this page.",
    "2. Find the segments": "Every step has a working default. Slide through the numbers of "
    "segments and see how well each fits.",
    "3. Hand them over": "Name the segments, then download your data with each person's segment, "
    "and a workbook of the tables.",
}


def sources() -> None:
    """Each leaves the way to open its study, which is then done under a progress bar."""
    upload, *samples = st.columns([2] + [1] * len(SAMPLES), gap="medium")
    upload.file_uploader(
        "Upload a survey (CSV or Excel) or a saved study",
        **state.on_entry(
            state.key("upload"),
            lambda file: state.leave("open", file and partial(study_from, file)),
        ),
    )
    for column, sample in zip(samples, SAMPLES, strict=True):
        opener = partial(lambda chosen: begin(chosen.open()), sample)
        column.button(
            sample.title, icon=":material/science:", on_click=state.leave, args=("open", opener)
        )
        column.caption(f"A sample. {sample.description}")


def open_study(opener: Callable[[], Study]) -> None:
    try:
        opened = work.patiently(opener)
    except SegmentationError as refusal:
        st.error(text.markdown(str(refusal)))
    else:
        state.start(opened)
        st.rerun()


def variables(study: Study) -> None:
    names, frame = list(study.survey.variables), variable_list(study).frame

    def apply(edits: dict[str, Any]) -> None:
        state.leave("edits", (state.take("edits") or 0) + 1)  # a new editor forgets a refused edit
        for row, edit in edits["edited_rows"].items():
            state.update(partial(retype, name=names[int(row)], kind=edit["Kind"]))

    st.caption("Double-click a kind to change it. Ids, dates and free text never form segments.")
    st.data_editor(
        frame,
        hide_index=True,
        disabled=[column for column in frame.columns if column != "Kind"],
        column_config={
            "Kind": st.column_config.SelectboxColumn(options=get_args(Kind), required=True)
        },
        **state.on_entry(state.key(f"kinds:{state.peek('edits')}"), apply),
    )


def preview(study: Study) -> None:
    rows = study.survey.cells.head(PREVIEW_ROWS)
    st.caption(f"The first {count(len(rows), 'respondent')}, as the file has them.")
    st.dataframe(rows.set_axis(range(1, len(rows) + 1)), placeholder="")


def deletion() -> None:
    saved = "This study is saved as you work: bookmark this address to come back to it."
    unsaved = "This server saves nothing: download the study on the Export page to keep it."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(saved if autosave.enabled() else unsaved)
        if before := state.peek("before"):
            st.page_link(Path(__file__), label="Back to the study before", query_params=before)
        with st.popover("Delete this study"):
            st.write("This removes the data, your choices and the names from the server.")
            st.button("Delete it for good", type="primary", on_click=state.delete)


study = state.study()
navigation.begin("Did my file arrive whole?" if study else "Find the segments in your survey")
if study:
    people, columns = study.survey.data.shape
    text.lead(
        f"“{study.survey.name}” has {count(people, 'respondent')} and {count(columns, 'variable')}."
    )
else:
    text.lead("Upload your answers, settle on a number of segments, name them and take them away.")
with st.container(border=True):
    sources()
if opener := state.take("open"):
    open_study(opener)
if study is None:
    for column, (title, words) in zip(st.columns(3, gap="large"), WELCOME.items(), strict=True):
        column.subheader(title, anchor=False)
        column.write(words)
else:
    text.notes(reading_notes(study.survey))
    show.tabs("data", {"Variables": partial(variables, study), "Preview": partial(preview, study)})
    deletion()
