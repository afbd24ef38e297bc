"""Phrases for notes and refusals."""

from collections.abc import Collection, Iterable
from itertools import islice


def count(number: int, noun: str, plural: str = "") -> str:
    """As in "1 respondent" and "1,200 respondents"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Collection[object], most: int = 5) -> str:
    """As in "a, b and c" and "a, b and 7 more"."""
    words = [str(item) for item in islice(items, most)]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(texts: Iterable[object], most: int = 5) -> str:
    return listing([f"“{shorten(str(text), 80)}”" for text in texts], most)


def row_list(rows: Collection[object]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def unique_names(names: Iterable[str], taken: Iterable[str] = (), form: str = "{}_{}") -> list[str]:
    """Number the repeats, and those already `taken`, from 2. Letter case does not count."""
    used, last, unique = {name.casefold() for name in taken}, dict[str, int](), []
    for name in names:
        choice = name
        while choice.casefold() in used:
            last[name] = last.get(name, 1) + 1
            choice = form.format(name, last[name])
        used.add(choice.casefold())
        unique.append(choice)
    return unique
