from itertools import product

import numpy as np
import pytest
from sklearn.cluster import KMeans

import segmentation as sg
from tests.support import blobs, features, partition, sizes


def within_ss(values, weights, labels):
    return sum(
        weights[own] @ ((values[own] - np.average(values[own], 0, weights[own])) ** 2).sum(axis=1)
        for own in (labels == each for each in set(labels))
    )


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_best_of_all_partitions(seed):
    rng = np.random.default_rng(seed)
    values, weights = rng.normal(size=(8, 2)), rng.uniform(0.3, 3, 8)
    weights /= weights.mean()
    best = min(
        within_ss(values, weights, np.array((0, *rest))) for rest in product(range(3), repeat=7)
    )
    solution = sg.fit(features(values, weights), sg.KMeans(), k=3)
    assert solution.statistics["within_ss"] == pytest.approx(best)


@pytest.mark.parametrize("start", ["kmeans++", "tree"])
def test_ends_where_no_single_transfer_helps(start):
    rng = np.random.default_rng(1)
    values, weights = rng.normal(size=(120, 3)), rng.uniform(0.3, 3, 120)
    labels = sg.fit(
        features(values, weights), sg.KMeans(start=start, starts=1), k=5
    ).labels.to_numpy(int)
    reached = within_ss(values, weights, labels)
    for row, segment in product(range(120), range(1, 6)):
        moved = np.where(np.arange(120) == row, segment, labels)
        assert within_ss(values, weights, moved) >= reached - 1e-9


@pytest.mark.parametrize("k", [2, 5, 9])
def test_as_compact_as_scikit_learn(k):
    values = blobs(rows=2000, columns=8, k=4, spread=6)[0]
    ours = sg.fit(features(values), sg.KMeans(starts=20), k=k).statistics["within_ss"]
    assert ours <= KMeans(k, n_init=20, random_state=0).fit(values).inertia_ * 1.0002


def test_finds_each_of_many_separate_groups():
    values, truth = blobs(rows=6000, columns=15, k=15, spread=0.5)
    assert partition(sg.fit(features(values), sg.KMeans(), k=15).labels) == partition(truth)


def test_sees_small_differences_beside_a_vast_outlier():
    values, truth = blobs(rows=400, columns=4, k=4, spread=0.3)
    solution = sg.fit(features(np.vstack([values, [1e7, 0, 0, 0]])), sg.KMeans(), k=5)
    assert partition(solution.labels) == partition([*truth, 9])


def test_one_start_still_gives_k_segments():
    values = [[20], [21], [22], [23]] * 3 + [[90000]]
    for seed in range(20):
        assert sizes(sg.fit(features(values), sg.KMeans(starts=1), k=5, seed=seed)) == [
            3,
            3,
            3,
            3,
            1,
        ]


def test_the_combined_approach_improves_on_its_tree_and_counts_the_moves():
    basis = features(blobs(rows=300, spread=9)[0])
    ward, combined = (
        sg.fit(basis, each, k=3) for each in (sg.Hierarchical(), sg.KMeans(start="tree"))
    )
    assert combined.statistics["within_ss"] < ward.statistics["within_ss"]
    np.testing.assert_array_equal(combined.tree, ward.tree)
    table = np.histogram2d(ward.labels, combined.labels, bins=3)[0]
    assert f"moved {300 - table.max(axis=1).sum():.0f} respondents" in combined.notes[0]
