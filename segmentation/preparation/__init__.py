"""From a Survey to Features: who takes part, on which variables, and on what scale."""

from segmentation.preparation.features import features_of, prepare, prepared
from segmentation.preparation.proposal import candidates, propose
from segmentation.preparation.recipe import apply, points

__all__ = ["apply", "candidates", "features_of", "points", "prepare", "prepared", "propose"]
