"""How many segments: sweeps over k, and the evidence for choosing one."""

from segmentation.evaluation.scores import indices
from segmentation.evaluation.sweeps import sweep

__all__ = ["indices", "sweep"]
