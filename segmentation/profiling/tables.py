"""The profile as tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from segmentation.core.features import Features
from segmentation.core.record import Ints
from segmentation.core.table import COUNT, EXACT, MEAN, SERIAL, SHARE, Format, Table
from segmentation.numerics.distances import between
from segmentation.numerics.weighted import effective_base
from segmentation.profiling.profile import Profile

_UNITS = {"z": "z-scores", "range": "answers rescaled from 0 to 1", "none": "the original units"}


def headings(names: Sequence[str]) -> list[str]:
    """Numbered, so that no name can be mistaken for another column."""
    return [f"{number}. {name}" for number, name in enumerate(names, 1)]


def sizes(profile: Profile, names: Sequence[str]) -> Table:
    frame = pd.DataFrame(
        {"Segment": headings(names), "Respondents": profile.people, "Share": profile.shares}
    )
    formats, footnotes = {"Respondents": COUNT, "Share": SHARE}, []
    if profile.features.preparation.weight:
        weights, groups = profile.features.weights, profile.solution.groups
        frame["Effective base"] = [effective_base(weights[groups == g]) for g in range(len(names))]
        formats["Effective base"] = COUNT
        footnotes.append("Shares are weighted; respondents are counted one each.")
    return Table("Segment sizes", frame, formats, tuple(footnotes))


def means(profile: Profile, names: Sequence[str], standardised: bool = False) -> Table:
    items = profile.basis.items
    columns = dict(zip(headings(names), profile.z if standardised else profile.means, strict=True))
    formats: Format | list[Format] = MEAN if standardised else [item.format for item in items]
    if not standardised:
        columns = {"Total": profile.basis.total, **columns}
    weighting = "Weighted means" if profile.features.preparation.weight else "Means"
    units = ", in standard deviations from the total" if standardised else ""
    return Table(
        "Segment means as z-scores" if standardised else "Segment means",
        pd.DataFrame({"Variable": [item.label for item in items], **columns}),
        dict.fromkeys(columns, formats),
        (f"{weighting} of those who answered{units}.",),
    )


def centre_distances(profile: Profile, names: Sequence[str]) -> Table:
    apart, columns = between(profile.centres, profile.centres, "euclidean"), headings(names)
    return Table(
        "Distances between segment centres",
        pd.DataFrame({"Segment": columns, **dict(zip(columns, apart, strict=True))}),
        dict.fromkeys(columns, EXACT),
        (f"Euclidean distances on {_UNITS[profile.solution.preparation.scaling]}.",),
    )


def members(
    profile: Profile, names: Sequence[str], label: str | None, most: int, segment: int | None = None
) -> Table:
    """Respondents by segment, the most typical first, and no more than `most` of them."""
    groups, features = profile.solution.groups, profile.features
    chosen = np.arange(len(groups)) if segment is None else np.flatnonzero(groups == segment - 1)
    shown = chosen[np.argsort(profile.distances[chosen], kind="stable")[:most]]
    shown = shown[np.argsort(groups[shown], kind="stable")]
    frame = pd.DataFrame(
        {
            "Row": features.rows[shown] + 1,
            **({"Label": respondent_labels(features, label, shown)} if label else {}),
            "Segment": np.array(headings(names), dtype=object)[groups[shown]],
            "Distance from centre": profile.distances[shown],
        }
    )
    footnotes = [f"Euclidean distances on {_UNITS[features.preparation.scaling]}."]
    if len(shown) < len(chosen):
        footnotes.append(f"The {most:,} most typical of {len(chosen):,}. The data export has all.")
    return Table("Members", frame, {"Row": SERIAL, "Distance from centre": EXACT}, tuple(footnotes))


def respondent_labels(features: Features, label: str | None, among: Ints) -> list[str]:
    """What to call some of the rows used: their label, or else their row number."""
    rows = features.rows[among]
    if label is None:
        return [str(row + 1) for row in rows]
    variable, answers = features.survey.variable(label), features.survey.data[label].iloc[rows]
    return [
        f"Row {row + 1}" if pd.isna(answer) else variable.answer_label(answer)
        for row, answer in zip(rows, answers, strict=True)
    ]
