"""The one exception that the package raises on purpose."""

from collections.abc import Iterable


class SegmentationError(Exception):
    """A refusal: what is wrong, where, and what to do.

    `rows` numbers, from 1, the respondents whose removal would lift it, where there are such.
    """

    def __init__(self, message: str, rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.rows = tuple(map(int, rows))
