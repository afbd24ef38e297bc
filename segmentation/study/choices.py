"""A study, and the changes that a user can make to it. Each returns a new study."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd
from pydantic import Field

from segmentation.core.features import Preparation
from segmentation.core.record import Ints, Record
from segmentation.core.solution import Solution
from segmentation.core.survey import Kind, Survey
from segmentation.methods import AnyMethod, Hierarchical, KMeans
from segmentation.methods.fitting import MOST_SEGMENTS
from segmentation.preparation import propose
from segmentation.reading import with_kind

_QUICK_TREE = 20_000  # respondents; above this k-means is the default


class Choices(Record):
    preparation: Preparation
    descriptors: tuple[str, ...]
    label: str | None
    method: AnyMethod
    seed: int = Field(0, ge=0)
    k: int | None = Field(None, ge=1, le=MOST_SEGMENTS)  # None takes the suggestion
    largest_k: int = Field(12, ge=3, le=MOST_SEGMENTS)


class GivenName(NamedTuple):
    """A name that the user typed, and the respondents who had it, as packed bits."""

    text: str
    members: Ints


@dataclass(frozen=True, eq=False)
class Study:
    """`solution` and `scores` (the indices by k) always belong to the choices, or are None."""

    survey: Survey
    choices: Choices
    solution: Solution | None = None
    scores: pd.DataFrame | None = None
    names: tuple[GivenName, ...] = ()


def begin(survey: Survey) -> Study:
    """The defaults of the dashboard and the command line alike."""
    proposal = propose(survey)
    choices = Choices(
        preparation=Preparation(basis=proposal.basis, weight=proposal.weight),
        descriptors=proposal.descriptors,
        label=proposal.label,
        method=Hierarchical() if len(survey.data) <= _QUICK_TREE else KMeans(),
    )
    return Study(survey, choices)


def choose(study: Study, **changes: Any) -> Study:
    """Change any fields of the choices or of their preparation, and drop what that outdates."""
    old = study.choices
    options = {name: changes.pop(name) for name in Preparation.model_fields if name in changes}
    preparation = old.preparation.replace(**options)
    basis = {study.survey.variable(name).name for name in preparation.basis}
    if "basis" not in options:
        basis.discard(preparation.weight or "")
    in_order = tuple(name for name in study.survey.variables if name in basis)
    new = old.replace(preparation=preparation.replace(basis=in_order), **changes)
    for name in filter(None, [new.label, preparation.weight, *new.descriptors]):
        study.survey.variable(name)
    if "descriptors" not in changes:
        taken = (*basis.difference(old.preparation.basis), preparation.weight)
        new = new.replace(descriptors=tuple(name for name in new.descriptors if name not in taken))
    same_fit = (new.preparation, new.method, new.seed) == (old.preparation, old.method, old.seed)
    same_range = same_fit and new.largest_k == old.largest_k
    return replace(
        study,
        choices=new,
        solution=study.solution if same_fit and new.k == old.k else None,
        scores=study.scores if same_range else None,
    )


def set_aside(study: Study, rows: Iterable[int]) -> Study:
    return choose(study, set_aside=sorted({*study.choices.preparation.set_aside, *map(int, rows)}))


def retype(study: Study, name: str, kind: Kind) -> Study:
    """Read a variable as another kind. Roles that were only proposed are proposed afresh."""
    survey, choices = with_kind(study.survey, name, kind), study.choices
    variable, preparation = survey.variables[name], choices.preparation
    filtered = preparation.filter is not None and preparation.filter.variable == name
    if filtered or name in (*preparation.basis, preparation.weight):
        study = replace(study, solution=None, scores=None)
    before = propose(study.survey)
    study = replace(study, survey=survey)
    roles = (preparation.basis, choices.descriptors, preparation.weight, choices.label)
    if roles == before and not study.names and choices.k is None:
        return choose(study, **propose(survey)._asdict())
    gone = None if variable.analysable else name
    return choose(
        study,
        filter=None if filtered else preparation.filter,
        basis=[each for each in preparation.basis if each != gone],
        descriptors=[each for each in choices.descriptors if each != gone],
        weight=None if preparation.weight == name and not variable.numeric else preparation.weight,
    )
