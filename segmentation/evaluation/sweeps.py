"""One method over a range of k."""

from collections.abc import Iterable

from segmentation.core.errors import SegmentationError
from segmentation.core.features import Features
from segmentation.core.solution import Method, Sweep
from segmentation.methods import fit_each
from segmentation.preparation import points


def sweep(
    features: Features, method: Method, ks: Iterable[int] = range(2, 11), seed: int = 0
) -> Sweep:
    """Fit every k that the data allows. `sweep[k]` equals `fit` with the same k and seed."""
    asked, different = sorted(set(ks)), len(points(features))
    if not asked:
        raise SegmentationError("A sweep needs at least one number of segments.")
    possible = [k for k in asked if k <= different] or asked[
        :1
    ]  # which is refused, with the reason
    solutions = fit_each(features, method, possible, seed)
    limit = f"There are only {different} different sets of answers, so k stops at {possible[-1]}."
    notes = (limit,) if len(possible) < len(asked) else ()
    return Sweep(features, {solution.k: solution for solution in solutions}, notes)
