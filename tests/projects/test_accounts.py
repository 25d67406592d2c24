import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.cache import caches
from django.test import Client

from annotation.models import Judgment
from projects import tokens
from projects.models import User
from tests import build
from tests.projects.provider import provider

OLD, NEW = "a long phrase 7", "another phrase 8"


@pytest.fixture
def ana(project):
    user = build.member(project, "ana")
    user.set_password(OLD)
    user.save()
    return user


@pytest.fixture
def root(db):
    client = Client()
    client.force_login(User.objects.create_superuser("root"))
    return client


def who(client):
    return client.get("/api/v1/me/").json().get("username")


def log_in(password, name="ana"):
    client = Client()
    client.post("/login/", {"login": name, "password": password})
    return who(client)


def follow_reset(link):
    client = Client()
    form = client.get(urlsplit(link).path, follow=True)
    client.post(form.request["PATH_INFO"], {"password1": NEW, "password2": NEW})
    return form.text


def test_a_mailed_link_resets_a_password_once(client, ana, settings, mailoutbox):
    assert "sends no mail" in client.get("/password/reset/").text
    settings.EMAIL_HOST, settings.IDIOMINE_URL = "mail.example.org", "http://idioms.example.org"
    own = Client()
    own.force_login(ana)
    own.post("/account/", {"email": "Ana@example.org", "password": OLD})
    answers = [client.post("/password/reset/", {"email": f"{name}@example.org"}).url for name in ("ana", "nobody")]
    assert answers[0] == answers[1] and [mail.to for mail in mailoutbox] == [["ana@example.org"]]
    link = re.search(r"http://idioms.example.org/\S+", mailoutbox[0].body)[0]
    assert "password1" in follow_reset(link) and "password1" not in follow_reset(link)
    assert (log_in(OLD), log_in(NEW), who(own)) == (None, "ana", None)


def test_without_mail_a_superuser_makes_the_link(root, ana, project):
    page = root.post(f"/accounts/{ana.pk}/", {"reset": ""}).text
    follow_reset(re.search(r'http://testserver/password/[^"<]+', page)[0])
    assert log_in(NEW) == "ana" and project.events.filter(action="reset-link", person=ana).exists()


def test_five_wrong_passwords_stop_further_tries_on_the_page_and_in_the_api(client, ana):
    assert [log_in("wrong") for _ in range(5)] == [None] * 5
    assert log_in(OLD) is None
    response = client.post("/api/v1/login/", {"username": "ana", "password": OLD}, content_type="application/json")
    assert response.status_code == 429


def test_requests_past_the_rate_are_refused_until_the_next_minute(client, ana, settings, monkeypatch):
    settings.IDIOMINE_REQUESTS_PER_MINUTE = 10
    caches["process"].clear()
    monkeypatch.setattr("projects.rates.time", clock := type("Clock", (), {"time": lambda: 45}))
    assert [client.get("/login/").status_code for _ in range(3)] == [200, 200, 429]
    client.force_login(ana)
    responses = [client.get(address) for address in ["/", "/api/v1/me/"] * 6]
    assert [each.status_code for each in responses] == [200] * 10 + [429] * 2
    assert responses[-1]["Retry-After"] == "15" and responses[-1].json()["code"] == "throttled"
    clock.time = lambda: 60
    assert client.get("/").status_code == 200


def test_a_deactivated_person_is_shut_out_and_their_work_stays(client, root, project, ana):
    _campaign, part, bor = build.campaign(project, count=3, overlap=1)
    build.answer(part, build.served(part)[0])
    client.force_login(ana)
    script = Client(headers={"Authorization": f"Bearer {tokens.issue(ana, 'Script')[1]}"})
    root.post(f"/accounts/{ana.pk}/", {"deactivate": ""})
    assert (who(client), who(script), log_in(OLD)) == (None, None, None)
    assert len(build.served(bor)) == 2 and Judgment.objects.get().counted
    root.post(f"/accounts/{ana.pk}/", {"reactivate": ""})
    assert (log_in(OLD), who(script)) == ("ana", None)


def test_an_anonymised_name_is_nowhere_but_the_figures_are_the_same(root, project):
    campaign, *parts = build.campaign(project, ["zdravko", "bor"], count=4)
    for part in parts:
        build.work(part, ["idiomatic", "literal"] * 2)
    root.post(f"/accounts/{parts[0].user_id}/", {"anonymise": ""})
    pages = ["/accounts/", "/p/study/audit/", "/p/study/people/", campaign.get_absolute_url()]
    pages += [f"{campaign.get_absolute_url()}agreement/", "/api/v1/projects/study/export/?format=history"]
    shown = [root.get(each).getvalue().decode() for each in pages]
    assert not any("zdravko" in each for each in shown) and shown[-1].count("Anonymous #") == 4
    report = root.get(f"/api/v1/projects/study/campaigns/{campaign.pk}/agreement/").json()
    assert (report["items"], report["alpha"]["value"]) == (4, 1)
    assert "cannot be used again" in root.post(f"/accounts/{parts[0].user_id}/", {"reactivate": ""}).text


def test_the_last_superuser_stays(root):
    assert "only superuser" in root.post(f"/accounts/{User.objects.get().pk}/", {"deactivate": ""}).text


def test_an_identity_provider_lets_in_the_invited_and_the_connected(project, ana, settings):
    def through_provider(subject, name, client=None, **fields):
        server.person, client = {"sub": subject, "preferred_username": name}, client or Client()
        asked = dict(parse_qsl(urlsplit(client.post("/oidc/sso/login/", fields).url).query))
        client.get(urlsplit(asked["redirect_uri"]).path, {"state": asked["state"], "code": asked["code_challenge"]})
        return client

    with provider() as server:
        app = {"provider_id": "sso", "name": "Campus", "client_id": "idiomine", "secret": "secret"}
        app["settings"] = {"server_url": server.url, "oauth_pkce_enabled": True}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}
        assert "Continue with Campus" in Client().get("/login/").text
        assert who(through_provider("1", "cene")) is None
        link = project.invitations.create().get_absolute_url()
        through_provider("1", "cene", next=link).post(link)
        assert project.memberships.filter(user__username="cene").exists()
        assert who(through_provider("1", "renamed")) == "cene"
        assert who(through_provider("2", "ana")) is None
        assert who(through_provider("3", "ana", next=project.invitations.create().get_absolute_url())) not in (
            "ana",
            None,
        )
        (own := Client()).force_login(ana)
        through_provider("2", "ana", own, process="connect")
        assert who(through_provider("2", "ana")) == "ana"
