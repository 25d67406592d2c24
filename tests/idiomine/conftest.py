import pytest

from tests.idiomine.world import World


@pytest.fixture
def world(project, lead):
    return World(project, lead)
