"""Studies saved as they change, each in a folder with an unguessable name."""

import os
import re
import secrets
import shutil
from pathlib import Path

from platformdirs import user_data_path

from segmentation.study.choices import Study
from segmentation.study.parts import MANIFEST, from_parts, to_parts


def new_id() -> str:
    return secrets.token_hex(16)


def enabled() -> bool:
    return os.environ.get("SEGMENTATION_AUTOSAVE", "").lower() not in ("off", "0", "false", "no")


def save(study_id: str, study: Study) -> None:
    """Write the new parts, then the manifest, then clear what it no longer names."""
    if not (folder := _folder(study_id)):
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    parts = to_parts(study)
    for name, content in parts.items():
        if name == MANIFEST or not (folder / name).exists():
            write_whole(folder / name, content)
    for path in folder.iterdir():
        if path.name not in parts:
            path.unlink(missing_ok=True)


def load(study_id: str) -> Study | None:
    folder = _folder(study_id)
    if folder is None or not (folder / MANIFEST).exists():
        return None
    return from_parts(lambda name: (folder / name).read_bytes())


def delete(study_id: str) -> None:
    if (folder := _folder(study_id)) and folder.exists():
        shutil.rmtree(folder)


def write_whole(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds the old file or the new one and never a part of either."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _folder(study_id: str) -> Path | None:
    """None for an id that `new_id` could not have made, as it comes from the address bar."""
    if not enabled() or not re.fullmatch(r"[0-9a-f]{32}", study_id):
        return None
    home = os.environ.get("SEGMENTATION_HOME") or user_data_path("segmentation", appauthor=False)
    return Path(home) / "studies" / study_id
