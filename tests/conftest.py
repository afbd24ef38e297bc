import json

import pytest

from tests.support import ROOT, missing


@pytest.fixture(scope="session")
def shared():
    """Real surveys, which belong to other people and so live beside the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        missing("../shared/data")
    return folder


@pytest.fixture(scope="session")
def expected(shared):
    return json.loads((shared / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test writes to the user's own data folder."""
    monkeypatch.setenv("SEGMENTATION_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SEGMENTATION_AUTOSAVE", raising=False)
    return tmp_path / "home"
