"""From a file to a Survey."""

from segmentation.reading.files import read
from segmentation.reading.samples import SAMPLES
from segmentation.reading.variables import with_kind

__all__ = ["SAMPLES", "read", "with_kind"]
