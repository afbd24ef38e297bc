"""Making the rules that place new people, and applying them."""

import numpy as np
import pandas as pd

from segmentation.core.record import Ints
from segmentation.core.solution import Distance, Rule, Solution
from segmentation.numerics.distances import nearest
from segmentation.numerics.points import Points
from segmentation.numerics.weighted import group_means
from segmentation.preparation import apply


def nearest_centre(points: Points, groups: Ints, k: int) -> Rule:
    return Rule(group_means(points.values, points.weights, groups, k), np.arange(k))


def nearest_exemplar(points: Points, groups: Ints, distance: Distance) -> Rule:
    return Rule(points.values, groups, distance)


def place(solution: Solution, answers: pd.DataFrame) -> Ints:
    """The segment number of each row of typed answers, by the solution's recipe and rule."""
    rule = solution.rule
    return rule.segments[nearest(apply(solution.recipe, answers), rule.prototypes, rule.distance)]
