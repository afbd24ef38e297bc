"""A study as named parts: one JSON manifest, a Parquet file and NumPy arrays. Never a pickle.

A part is named by the digest of its content, so it is written once and damage shows on opening.
"""

import io
import json
from collections.abc import Callable
from hashlib import sha256
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field

from segmentation.core.errors import SegmentationError
from segmentation.core.features import Preparation, Recipe
from segmentation.core.record import Record, remembered
from segmentation.core.solution import Distance, Rule, Solution
from segmentation.core.survey import Survey, Variable
from segmentation.methods import AnyMethod
from segmentation.methods.fitting import as_labels
from segmentation.reading.variables import restored_survey
from segmentation.study.checks import check_whole
from segmentation.study.choices import Choices, GivenName, Study

VERSION = 1
MANIFEST = "study.json"
Part = Annotated[str, Field(pattern=r"^[0-9a-f]{32}\.(npy|parquet)$")]


class SavedSolution(Record):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    labels: Part
    statistics: dict[str, float]
    tree: Part | None
    prototypes: Part
    segments: Part
    distance: Distance
    preparation: Preparation
    recipe: Recipe
    method: AnyMethod
    seed: int
    left_out: dict[str, Part]
    notes: tuple[str, ...]


class SavedScores(Record):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    by_index: dict[str, dict[int, float]]
    notes: tuple[str, ...]


class Manifest(Record):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    format: Literal["segmentation study"] = "segmentation study"
    version: int = VERSION
    name: str
    cells: Part
    variables: tuple[Variable, ...]
    notes: tuple[str, ...]
    choices: Choices
    solution: SavedSolution | None
    scores: SavedScores | None
    names: tuple[tuple[str, Part], ...]


def to_parts(study: Study) -> dict[str, bytes]:
    """The manifest comes last, so that writing in order never leaves it ahead of its parts."""
    survey, scores = study.survey, study.scores
    cells, content = _parquet(survey)
    parts = {cells: content}

    def keep(array: Any) -> str:
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        parts[name := _part_name(buffer.getvalue(), "npy")] = buffer.getvalue()
        return name

    manifest = Manifest(
        name=survey.name,
        cells=cells,
        variables=tuple(survey.variables.values()),
        notes=survey.notes,
        choices=study.choices,
        solution=study.solution and _saved(study.solution, keep),
        scores=None
        if scores is None
        else SavedScores.model_validate({"by_index": scores.to_dict(), **scores.attrs}),
        names=tuple((name.text, keep(name.members)) for name in study.names),
    )
    return parts | {MANIFEST: manifest.model_dump_json(indent=1).encode()}


def from_parts(read: Callable[[str], bytes]) -> Study:
    try:
        fields = json.loads(read(MANIFEST))
        if fields["version"] <= VERSION:
            return _study(Manifest.model_validate(fields), read)
    except Exception as error:  # whatever the damage, the remedy is the same
        raise SegmentationError(
            "The study is damaged or was edited, and cannot be opened. Use another copy, or "
            "start again from the survey file."
        ) from error
    raise SegmentationError(
        f"The study was saved by a newer release (format {fields['version']}; this one reads up "
        f"to {VERSION}). Upgrade to open it."
    )


def _study(manifest: Manifest, read: Callable[[str], bytes]) -> Study:
    def content(name: str) -> io.BytesIO:
        if _part_name(raw := read(name), name.partition(".")[2]) != name:
            raise ValueError(f"{name} does not match its digest")
        return io.BytesIO(raw)

    def array(name: str) -> Any:
        return np.load(content(name), allow_pickle=False)

    cells = pd.read_parquet(content(manifest.cells))
    survey = restored_survey(manifest.name, cells, manifest.variables, manifest.notes)
    scores = None
    if manifest.scores:
        scores = pd.DataFrame(manifest.scores.by_index).rename_axis("k")
        scores.attrs["notes"] = manifest.scores.notes
    study = Study(
        survey,
        manifest.choices,
        _solution(manifest.solution, array, cells.index) if manifest.solution else None,
        scores,
        tuple(GivenName(text, array(members)) for text, members in manifest.names),
    )
    check_whole(study)
    return study


def _saved(solution: Solution, keep: Callable[[Any], str]) -> SavedSolution:
    return SavedSolution(
        labels=keep(solution.numbers.astype(np.int16)),
        statistics=dict(solution.statistics),
        tree=None if solution.tree is None else keep(solution.tree),
        prototypes=keep(solution.rule.prototypes),
        segments=keep(solution.rule.segments),
        distance=solution.rule.distance,
        left_out={reason: keep(rows) for reason, rows in solution.left_out.items()},
        **{name: getattr(solution, name) for name in _AS_THEY_ARE},
    )


def _solution(
    saved: SavedSolution, array: Callable[[str], Any], index: "pd.Index[int]"
) -> Solution:
    return Solution(
        labels=as_labels(array(saved.labels), index),
        statistics=saved.statistics,
        tree=None if saved.tree is None else array(saved.tree),
        rule=Rule(array(saved.prototypes), array(saved.segments), saved.distance),
        left_out={reason: array(rows) for reason, rows in saved.left_out.items()},
        **{name: getattr(saved, name) for name in _AS_THEY_ARE},
    )


_AS_THEY_ARE = ("preparation", "recipe", "method", "seed", "notes")


@remembered
def _parquet(survey: Survey) -> tuple[str, bytes]:
    content = survey.cells.to_parquet(index=False)
    return _part_name(content, "parquet"), content


def _part_name(content: bytes, extension: str) -> str:
    return f"{sha256(content).hexdigest()[:32]}.{extension}"
