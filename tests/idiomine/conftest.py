import pytest

from projects.storage import Storage
from tests.idiomine.world import World


@pytest.fixture
def world(project, lead, monkeypatch):
    monkeypatch.setattr(Storage, "delete", lambda storage, name: None)  # a visit is rolled back, and files cannot be
    return World(project, lead)
