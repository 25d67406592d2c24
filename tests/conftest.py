import os
from pathlib import Path

import pytest
from django.conf import settings

from idiomine.services import database
from projects import teams
from projects.models import User
from tests.processes import Site


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    assert settings.EMBEDDED_DATABASE
    with database.running():
        yield


@pytest.fixture(scope="session")
def data():
    """Real data, which may not be redistributed."""
    folder = Path(os.environ.get("IDIOMINE_SHARED", Path(__file__).parents[2] / "shared")) / "data"
    if not folder.is_dir():
        lacking("IDIOMINE_SHARED does not lead to the real data")
    return folder.resolve()


@pytest.fixture
def lead(db):
    return User.objects.create_user("lead")


@pytest.fixture
def project(lead):
    return teams.create_project(lead=lead, name="Study", language="en")


@pytest.fixture
def site(tmp_path):
    """An installation of its own, run as real processes."""
    site = Site(tmp_path / "home")
    yield site
    site.stop()


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
