import numpy as np
import pandas as pd
import pytest

import segmentation as sg
from segmentation.charts.dendrogram import dendrogram_chart
from segmentation.charts.maps import component_map, scatter_chart
from segmentation.charts.profiles import heat_map, profile_chart
from segmentation.evaluation.trees import dendrogram
from segmentation.profiling.maps import MOST_POINTS, variable_axis
from segmentation.profiling.tables import respondent_labels
from tests.support import blobs, read, solved


def tree_chart(profile, names, leaves=80):
    tree = dendrogram(profile.solution, leaves)
    return dendrogram_chart(tree, respondent_labels(profile.features, None, tree.first_rows), names)


@pytest.mark.parametrize("method", [sg.Hierarchical(), sg.KMeans(start="tree")])
def test_branches_have_the_colours_of_the_other_charts(method):
    survey = read("a,b / 1,1 / 1,1 / 1,2 / 5,5 / 5,5 / 5,4")
    _, profile, names = solved(survey, basis=["a", "b"], scaling="none", method=method, k=2)
    chart = tree_chart(profile, names)
    colour_at = {
        x: t.line.color
        for t in chart.data[:-1]
        for x in t.x
        if x is not None
        and x % 1 == 0
        and 0 in [y for u, y in zip(t.x, t.y, strict=True) if u == x]
    }
    drawn = {int(row): colour_at[x] for x, row in enumerate(chart.layout.xaxis.ticktext)}
    elsewhere = [trace.marker.color for trace in profile_chart(profile, names, False).data[1:]]
    assert [drawn[row] for row in range(1, 7)] == [
        elsewhere[n - 1] for n in profile.solution.labels
    ]
    assert drawn[1] == drawn[2] == drawn[3] != drawn[4] == drawn[5] == drawn[6]
    assert [
        trace.marker.color for trace in component_map(profile, names, None).data[:2]
    ] == elsewhere


def test_a_large_survey_draws_a_bounded_picture_of_everyone():
    _, profile, names = solved(sg.read(pd.DataFrame(blobs(rows=5000)[0])), k=3)
    tree, chart = dendrogram(profile.solution, 40), tree_chart(profile, names, 40)
    assert len(chart.layout.xaxis.ticktext) == 40
    assert np.bincount(tree.segments, tree.people)[1:].tolist() == profile.people.tolist()
    assert profile.solution.tree[-3, 2] < chart.layout.shapes[0].y0 < profile.solution.tree[-2, 2]
    assert (
        sum(len(trace.x) for trace in component_map(profile, names, None).data[:3]) == MOST_POINTS
    )


def test_charts_pair_means_with_their_variables():
    _, profile, names = solved(
        read("Zest,Age / 1,60 / 2,62 / 8,20 / 9,22"), basis=["Age", "Zest"], k=2
    )
    lines, heat = profile_chart(profile, names, False), heat_map(profile, names, False)
    assert lines.layout.yaxis.ticktext == heat.layout.yaxis.ticktext == ("Zest", "Age")
    assert sorted(list(trace.x) for trace in lines.data[1:]) == [[1.5, 61], [8.5, 21]]
    assert sorted(np.transpose(heat.data[0].text)[1:].tolist()) == [
        ["1.50", "61.00"],
        ["8.50", "21.00"],
    ]
    centres = scatter_chart(
        profile, names, None, [variable_axis(profile, n) for n in ("Zest", "Age")]
    ).data[-1]
    assert sorted(zip(centres.x, centres.y, strict=True)) == [(1.5, 61), (8.5, 21)]
