"""How many: which k?"""

import streamlit as st

from pages.ui import navigation, segments, show, state, text, work
from segmentation.charts.dendrogram import dendrogram_chart
from segmentation.charts.how_many import index_chart, jumps_chart, silhouette_chart
from segmentation.evaluation import indices, trees
from segmentation.evaluation.scores import scores_table
from segmentation.evaluation.silhouettes import silhouettes
from segmentation.evaluation.suggestion import separation, suggest
from segmentation.profiling.tables import respondent_labels
from segmentation.study import choose

ALL_LEAVES, LEAVES, STAGES = 80, 40, 1_000

navigation.begin("How many segments?")
study = navigation.need_study()
sweep = work.sweep(study)
suggestion = state.recall("suggestion", sweep, lambda: suggest(sweep))
if study.solution is None and study.choices.k not in (None, *sweep):
    state.update(lambda latest: choose(latest, k=None))  # the sweep's note says why
    study = navigation.need_study()
study, profile, names = work.segments(study, sweep)
solution, k = profile.solution, profile.solution.k


def dendrogram() -> None:
    people, leaves = len(solution.groups), ALL_LEAVES
    figure = st.container()
    note, detail = st.columns([4, 1], vertical_alignment="center")
    remarks = [trees.tree_fit(solution)]
    if people > ALL_LEAVES:
        leaves = detail.select_slider("Branches shown", [20, LEAVES, 60, 80, 100], LEAVES)
        remarks.append("A number in brackets is a branch of that many people.")
    note.caption(" ".join([*remarks, "Drag to zoom, and double-click to come back."]))
    tree = trees.dendrogram(solution, leaves)
    labels = respondent_labels(profile.features, study.choices.label, tree.first_rows)
    with figure:
        show.chart("dendrogram", lambda: dendrogram_chart(tree, labels, names))


def schedule() -> None:
    stages = trees.schedule(solution, STAGES)
    st.caption("Stop before a large jump: that merge joins groups that are really different.")
    chart, table = st.columns([2, 3], gap="medium")
    with chart:
        show.chart("jumps", lambda: jumps_chart(stages, k))
    with table:
        show.table(stages.last_first(), rows=10)


def elbow() -> None:
    scores = indices(sweep)
    st.caption(
        "Look for the elbow, past which more segments gain little, and for a high silhouette."
    )
    for column, name in zip(st.columns(3), ["within_ss", "explained", "silhouette"], strict=True):
        with column:
            show.chart(name, lambda name=name: index_chart(scores, name, k))  # type: ignore[misc]
    show.table(scores_table(scores))


def silhouette() -> None:
    measured = silhouettes(sweep)
    average = measured.average(k)
    st.caption(
        f"The average silhouette is {average:.2f}, so these segments are {separation(average)}. "
        "A person near 1 fits their segment well, near 0 lies between two, and below 0 is closer "
        f"to another. {' '.join(measured.notes)}"
    )
    show.chart("silhouettes", lambda: silhouette_chart(measured, sweep[k], names))


text.lead(suggestion.reason)
with st.container(border=True):
    slider, sizes = st.columns([1, 2], gap="large", vertical_alignment="center")
    if len(sweep) > 1:
        slider.slider(
            "Number of segments",
            min(sweep),
            max(sweep),
            **state.bound("k", k, lambda latest, new: choose(latest, k=new)),
        )
    weighted = " Shares are weighted." if solution.preparation.weight else ""
    explained = solution.statistics["explained"]
    slider.caption(f"{k} segments explain {explained:.0%} of the variance.{weighted}")
    with sizes:
        segments.size_bar(profile, names)
segments.outliers(solution)
views = {"Elbow and silhouette by k": elbow, "Silhouette plot": silhouette}
if solution.tree is not None:
    views = {"Dendrogram": dendrogram, "Agglomeration schedule": schedule, **views}
show.tabs("evidence", views)
text.notes([*solution.notes, *sweep.notes])
