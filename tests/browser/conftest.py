import itertools
import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import build
from tests.browser.steps import PASSWORD, QUIET, log_in
from tests.conftest import lacking
from tests.processes import Site, install_wheel

SET_UP = """
import json
from tests import build
project = Project.objects.create(slug={slug!r}, name={slug!r}, language="en")
project.memberships.create(user=User.objects.get(username="admin"), role="lead")
build.import_path(project, __import__("pathlib").Path({path!r}))
campaign, *people = build.campaign(project, ["ana", "bor"], **json.loads({settings!r}))
for user in User.objects.filter(username__in=["ana", "bor"], password=""):
    user.set_password({password!r})
    user.save()
print(campaign.get_absolute_url())
"""
numbers = itertools.count(1)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """As someone gets it who installs the wheel."""
    site = Site(tmp_path_factory.mktemp("browser") / "home")
    site.serve("--demo", program=install_wheel(tmp_path_factory.mktemp("wheel")))
    yield site
    site.stop()
    assert "Traceback" not in site.log.read_text(), site.log.read_text()


@pytest.fixture
def visitor(server):
    """Opens a browser for each person. It ends with the test, because Django refuses to run in its event loop."""
    if not (program := next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)):
        lacking("Chromium is not installed")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)

        def visitor(name=None, **options):
            context = browser.new_context(base_url=server.url, **options)
            context.on("weberror", lambda error: errors.append(error.error))
            context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
            page = context.new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            if name:
                page.goto("/")
                log_in(page, name, server.password if name == "admin" else PASSWORD)
            return page

        yield visitor
        browser.close()
    assert not errors


@pytest.fixture
def campaign(server, write):
    """Makes a project with a campaign for ana and bor, and returns the campaign's address."""

    def campaign(rows, **settings):
        given = {"path": str(write(build.as_lines(rows))), "settings": json.dumps(settings), "password": PASSWORD}
        return server.python(SET_UP.format(slug=f"study-{next(numbers)}", **given))

    return campaign
