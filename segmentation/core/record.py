"""What the records share: array types, validation, and results remembered per record."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from segmentation.core.errors import SegmentationError

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Owner = TypeVar("Owner")
Result = TypeVar("Result")


class Record(BaseModel):
    """An immutable record that can be written as JSON and refuses bad values in plain words."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_plainly(cls, fields: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            option = next(iter(fault["loc"]), "value")
            problem = (
                "It has no such option" if fault["type"] == "extra_forbidden" else fault["msg"]
            )
            raise SegmentationError(
                f"{cls.__name__} cannot take {option} = {fault['input']!r:.80}. {problem}."
            ) from None

    def replace(self, /, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})


def remembered(derive: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Derive a value once per immutable record, and forget it when the record goes."""
    results: WeakKeyDictionary[Owner, Result] = WeakKeyDictionary()

    @wraps(derive)
    def recall(owner: Owner) -> Result:
        if owner not in results:
            results[owner] = derive(owner)
        return results[owner]

    return recall
