"""Proposing a name for each segment from what sets it apart."""

import re
from collections import Counter
from itertools import groupby

from segmentation.core.wording import shorten, unique_names
from segmentation.profiling.profile import SHOWN_TRAITS, Profile

_FILLERS = frozenset(
    re.findall(
        r"\S+",
        """
        a about agree all always am an and any are as at be been being but buy buys by can care
        choose could did do does enjoy feel find following for from get good has have how i i'm if
        important in into is it it's its like look lot make matters me more most much my need of
        often on or our out please prefer rate really should so some stick such than that the their
        them there these they think this through to try up us use usually very want was we were
        what when where which who will with would you your
        """,
    )
)
_NEGATION = re.compile(r"not|no|never|rarely|seldom|cannot|\w+n't")
_LONGEST = 26


def proposed_names(profile: Profile) -> list[str]:
    """Distinct names. Segments that would share one get a third trait, or a degree."""
    labels = [item.label for item in profile.basis.items]
    spread = Counter(word for label in labels for word in set(_words(label.lower())))
    topic = {word for word, uses in spread.items() if uses >= max(3, len(labels) / 4)}
    groups = range(profile.solution.k)
    short = [_name(profile, group, topic, fuller=False) for group in groups]
    names = [
        _name(profile, group, topic, fuller=True) if short.count(name) > 1 else name
        for group, name in enumerate(short)
    ]
    return unique_names(names, form="{} ({})")


def _name(profile: Profile, group: int, topic: set[str], fuller: bool) -> str:
    z = profile.z[group]
    # What people want names them better than what they reject.
    traits = sorted(
        profile.traits(group)[:SHOWN_TRAITS], key=lambda i: -round(max(z[i], -0.6 * z[i]), 9)
    )
    if not traits:
        return "Middle of the road"
    traits = traits[: 3 if fuller else 2]
    wanted: dict[str, None] = {}
    rejected: dict[str, None] = {}
    for trait in traits:
        phrase, negated = _phrase(profile.basis.items[trait].label, topic)
        (wanted if (z[trait] > 0) != negated else rejected)[phrase] = None
    ticks = all(profile.basis.items[trait].format.percent for trait in traits)
    codes = any(len(phrase) < 4 or re.search(r"\d", phrase) for phrase in wanted)
    degree = "very " if fuller and len(traits) == 1 and abs(z[traits[0]]) > 1 else ""
    high = f"{degree}high " if not ticks and (codes or len(traits) == 1) else ""
    parts = [
        high + " & ".join(wanted) if wanted else "",
        ("not " + " or ".join(rejected) if ticks else f"{degree}low " + " & ".join(rejected))
        if rejected
        else "",
    ]
    name = ", ".join(filter(None, parts))
    return name[0].upper() + name[1:]


def _phrase(label: str, topic: set[str]) -> tuple[str, bool]:
    """The key words of a label, and whether the label denies them."""
    if item := re.fullmatch(r".{15,}(?:\[([^\[\]]+)\]| - (.+))", label):  # a grid's stem and item
        label = item[1] or item[2]
    label = label.replace("_", " ") if re.fullmatch(r"[^\W\d_]+(_[^\W\d_]+)+", label) else label
    words = _words(label)
    if len(words) <= 3 or len(label) <= 20:
        return shorten(label, _LONGEST), False
    negated = any(_NEGATION.fullmatch(word.lower()) for word in words)

    def telling(word: str) -> bool:
        word = word.lower()
        return word not in _FILLERS and word not in topic and not _NEGATION.fullmatch(word)

    runs = [list(run)[-2:] for is_telling, run in groupby(words, telling) if is_telling]
    if not runs:
        return shorten(label, _LONGEST), False
    longest = max(runs, key=len)
    phrase = " ".join(longest)
    if label.startswith(phrase) and phrase[1:].islower():  # a capital only for opening a sentence
        phrase = phrase.lower()
    return shorten(phrase, _LONGEST), negated


def _words(label: str) -> list[str]:
    return re.findall(r"\w[\w'-]*", label.replace("’", "'"))
