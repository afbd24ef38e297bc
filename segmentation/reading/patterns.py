"""Variables as a user types them: in any letter case, with wildcards, separated by commas."""

from fnmatch import fnmatchcase

from segmentation.core.survey import Survey


def variable_name(survey: Survey, typed: str) -> str:
    return survey.variable(_folded(survey).get(_fold(typed), typed.strip())).name


def variable_names(survey: Survey, typed: str) -> list[str]:
    """The names in "a,b,Q5_*". A name may itself hold commas; a wildcard skips ids and text."""
    known, parts, names = _folded(survey), typed.split(","), []
    while parts:
        spans = (n for n in range(len(parts), 1, -1) if _fold(",".join(parts[:n])) in known)
        span = next(spans, 1)
        word, parts = ",".join(parts[:span]), parts[span:]
        pattern = _fold(word).replace("[", "[[]")
        matches = [
            name
            for folded, name in known.items()
            if _fold(word) not in known
            and fnmatchcase(folded, pattern)
            and survey.variables[name].analysable
        ]
        if word.strip():
            names += matches or [variable_name(survey, word)]
    return list(dict.fromkeys(names))


def _folded(survey: Survey) -> dict[str, str]:
    return {_fold(name): name for name in survey.variables}


def _fold(text: str) -> str:
    return " ".join(text.split()).casefold()
