"""Profile: who are they?"""

import streamlit as st

from pages.ui import navigation, segments, show, state, text, work
from segmentation.charts.maps import component_map, scatter_chart
from segmentation.charts.profiles import MOST_ITEMS, crosstab_chart, heat_map, profile_chart
from segmentation.preparation import candidates
from segmentation.profiling import tables
from segmentation.profiling.crosstabs import crosstab
from segmentation.profiling.maps import MOST_POINTS, variable_axis

MEMBERS = 1_000
MOST_LINES = 6  # past this, the heat map is the easier picture

navigation.begin("Who are they?")
study, profile, names = work.segments(navigation.need_study())
solution, label, variables = profile.solution, study.choices.label, study.survey.variables
sampled = f"A random {MOST_POINTS:,} respondents are drawn." * (len(solution.groups) > MOST_POINTS)


def pick(title: str, offered: list[str], index: int = 0) -> str:
    key = state.key(f"{title}:{hash(tuple(offered))}")
    return st.selectbox(
        title, offered, index, lambda name: variables[name].label, key, persist_state="session"
    )


def in_z_scores(view: str, by_default: bool) -> bool:
    units = ["Original units", "z-scores"]
    key = state.key(f"units:{view}:{by_default}")
    chosen = st.segmented_control(
        "Units",
        units,
        default=units[by_default],
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    if len(profile.basis.items) > MOST_ITEMS:
        st.caption(f"The chart shows the {MOST_ITEMS} variables on which the segments differ most.")
    return chosen == "z-scores"


def lines() -> None:
    standardised = in_z_scores("lines", by_default=not profile.one_scale)
    show.chart("profile", lambda: profile_chart(profile, names, standardised))
    with st.expander("As a table"):
        show.table(tables.means(profile, names, standardised), rows=30)


def heat() -> None:
    standardised = in_z_scores("heat", by_default=False)
    show.chart("heat", lambda: heat_map(profile, names, standardised))


def pca() -> None:
    st.caption(
        f"The basis flattened onto its principal components. Numbers mark the centres. {sampled}"
    )
    show.chart("map", lambda: component_map(profile, names, label))


def scatter() -> None:
    numeric = [each.name for each in candidates(study.survey) if each.numeric]
    numeric.sort(key=lambda name: name not in solution.preparation.basis)
    if not numeric:
        st.info("A scatter plot needs numbers, and this survey has only categories.")
        return
    chosen = []
    for at, (column, title) in enumerate(
        zip(st.columns(2), ["Across", "Up"][: len(numeric)], strict=False)
    ):
        with column:
            chosen.append(pick(title, numeric, at))
    axes = [variable_axis(profile, name) for name in dict.fromkeys(chosen)]
    show.chart("scatter", lambda: scatter_chart(profile, names, label, axes))
    st.caption(
        f"Equal ratings are spread out a little. One variable twice gives a strip plot. {sampled}"
    )


def descriptors() -> None:
    others = [each.name for each in candidates(study.survey)]
    others.sort(key=lambda name: name in solution.preparation.basis)
    chosen = pick("Descriptor", list(dict.fromkeys([*study.choices.descriptors, *others])))
    found = crosstab(profile, names, chosen)
    text.lead(found.finding)
    show.chart("crosstab", lambda: crosstab_chart(found, names))
    show.table(found.table, rows=20)


def members() -> None:
    headings = tables.headings(names)
    number = st.selectbox(
        "Segment", range(1, solution.k + 1), format_func=lambda n: headings[n - 1]
    )
    st.caption("The nearer the centre, the more typical the respondent.")
    show.table(tables.members(profile, names, label, MEMBERS, number))


text.lead(
    f"{solution.k} segments explain {solution.statistics['explained']:.0%} of the variance in the "
    "basis. Each card compares its segment with the total; click a name to change it."
)
segments.outliers(solution)
segments.cards(profile, names)
means = [("Profile chart", lines), ("Heat map", heat)]
show.tabs(
    "profile",
    {
        **dict(means if solution.k <= MOST_LINES else reversed(means)),
        "Map": pca,
        "Scatter plot": scatter,
        "Cross-tabulations": descriptors,
        "Distances": lambda: show.table(tables.centre_distances(profile, names)),
        "Members": members,
    },
)
text.notes(solution.notes)
