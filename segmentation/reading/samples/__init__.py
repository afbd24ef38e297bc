"""The surveys that open with one click."""

from pathlib import Path
from typing import NamedTuple


class Sample(NamedTuple):
    title: str
    description: str
    path: Path


SAMPLES = (
    Sample(
        "Coffee drinkers (simulated)",
        "900 simulated people: attitudes, where they buy, demographics, spend and a weight.",
        Path(__file__).with_name("coffee_simulated.csv"),
    ),
    Sample(
        "January temperatures",
        "19 US states and one variable: the classroom example of a dendrogram.",
        Path(__file__).with_name("states.csv"),
    ),
)
