"""Time the kernels beside their peers, at equal results, on z-scored simulated surveys.

    python -m benchmarks.speed [--families plain correlated] [--seed 100]

Our times run from a prepared survey to finished solutions. A peer's run from the scaled matrix,
under whichever thread setting suits it better. Exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import fastcluster
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

import segmentation as sg
from benchmarks import planted
from segmentation.core.features import Features
from segmentation.core.record import Floats
from segmentation.preparation import apply

Result = TypeVar("Result")
KS, STARTS = range(2, 11), 20


class Race(NamedTuple):
    job: str
    peer: str
    ours: float
    theirs: float
    target: float
    agreement: str
    equal: bool

    @property
    def met(self) -> bool:
        return self.equal and self.theirs / self.ours >= self.target


def timed(work: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """The best time. A first run that compiles or imports is therefore not counted."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peer_timed(work: Callable[[], Result]) -> tuple[float, Result]:
    """scikit-learn's k-means can be much faster with BLAS held to one thread than as it comes."""
    with threadpool_limits(1, user_api="blas"):
        held = timed(work, 2)
    return min(held, timed(work, 2), key=lambda run: run[0])


def simulated(family: str, rows: int, seed: int) -> tuple[Features, Floats]:
    answers = planted.survey(family, rows, items=30, seed=seed)[0]
    features = sg.prepare(sg.read(answers), list(answers.columns))
    return features, np.ascontiguousarray(apply(features.recipe, features.answers))


def ward(family: str, seed: int) -> Race:
    features, matrix = simulated(family, 20_000, seed)
    # `replace` makes a new record, so that nothing remembered for the last run is reused.
    ours, solution = timed(lambda: sg.fit(replace(features), sg.Hierarchical(), k=4))
    routines = {name: getattr(fastcluster, name) for name in ("linkage_vector", "linkage")}
    runs = {name: timed(partial(run, matrix, "ward"), 1) for name, run in routines.items()}
    faster = min(runs, key=lambda name: runs[name][0])
    # Ratings tie, and fastcluster breaks ties by row order. The heights are therefore compared on
    # a copy with a little noise, where there is only one right tree.
    untied = matrix + np.random.default_rng(seed).normal(0, 0.01, matrix.shape)
    frame = pd.DataFrame(untied).add_prefix("q")
    tree = sg.fit(sg.prepare(sg.read(frame), list(frame.columns), "none"), solution.method, 4).tree
    assert tree is not None
    gap = np.abs(tree[:, 2] / fastcluster.linkage_vector(untied, "ward")[:, 2] - 1).max()
    job, peer = "Ward, 20,000 × 30", f"fastcluster `{faster}`"
    return Race(job, peer, ours, runs[faster][0], 4, f"heights within {gap:.0e}", gap < 1e-9)


def k_means_and_silhouettes(family: str, seed: int) -> Iterator[Race]:
    features, matrix = simulated(family, 5_000, seed)
    ours, sweep = timed(lambda: sg.sweep(replace(features), sg.KMeans(starts=STARTS), KS), 5)
    theirs, sums = peer_timed(
        lambda: [KMeans(k, n_init=STARTS, random_state=0).fit(matrix).inertia_ for k in KS]
    )
    excess = sg.indices(sweep, ["within_ss"])["within_ss"].to_numpy() / sums - 1
    agreement = f"sums of squares {excess.min():+z.3%} to {excess.max():+z.3%}"
    job = "k-means, k = 2..10, 20 starts, 5,000 × 30"
    yield Race(job, "scikit-learn", ours, theirs, 8, agreement, excess.max() <= 2e-4)

    ours, scores = timed(lambda: sg.indices(replace(sweep), ["silhouette"]), 5)
    theirs, widths = peer_timed(lambda: [silhouette_score(matrix, sweep[k].groups) for k in KS])
    gap = np.abs(scores["silhouette"].to_numpy() - widths).max()
    job = "Silhouettes of those nine"
    yield Race(job, "scikit-learn", ours, theirs, 15, f"within {gap:.0e}", gap < 1e-9)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the kernels beside their peers.")
    parser.add_argument(
        "--families", nargs="+", choices=planted.FAMILIES, default=["plain", "correlated"]
    )
    parser.add_argument("--seed", type=int, default=100)
    options, missed = parser.parse_args(), False
    print("| Job | Family | Ours | Peer | Its time | Ratio | Target | Results |")
    print("|---|---|--:|---|--:|--:|--:|---|")
    for family in options.families:
        for race in (ward(family, options.seed), *k_means_and_silhouettes(family, options.seed)):
            missed |= not race.met
            target = f"{race.target}×{'' if race.met else ', missed'}"
            print(
                f"| {race.job} | {family} | {race.ours:.3f} s | {race.peer} | {race.theirs:.2f} s "
                f"| {race.theirs / race.ours:.1f}× | {target} "
                f"| {race.agreement} |",
                flush=True,
            )
    sys.exit(missed)


if __name__ == "__main__":
    main()
