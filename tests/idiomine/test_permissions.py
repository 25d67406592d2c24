"""Every route, and who may use it. A route that is missing from the table fails the first test."""

import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from annotation import decisions, uploads
from annotation.models import Annotator
from annotation.releases import building
from detection import detectors
from detection.learning import control
from detection.models import Doubt
from lexicon import entries
from lexicon.explain.strategies import Settings
from lexicon.explanations import generating
from projects import jobs, teams
from projects.models import Role, User
from tests import build
from tests.processes import ENCODER, GENERATOR

ROLES = ["outsider", "annotator", "reader", "editor", "lead"]
ANYONE = "health login join site site-themes site-read site-entry site-lines"
SIGNED_IN = "home project-new logout password"
LEAST_ROLE = {
    "annotator": "project",
    "reader": """texts campaigns campaign agreement agreement-lines unblind detectors detector lexicon entry search
        sentence candidates expressions expression measures comparison agreement-download releases release
        release-download learning guesses guessed-lines growth entry-history entry-lines themes lexicon-export
        explanations-scores""",
    "editor": """disputes disputes-lines disputes-save disputes-context entry-new entry-edit job job-cancel doubts doubt
        inbox inbox-answer inbox-answered inbox-known entry-type entry-status entry-arrange entry-theme sorting
        sorting-lines sorting-save sorting-context lexicon-import explanations entry-explanations explanation run
        explanations-tune""",
    "lead": """project-settings people member invitation-revoke jobs upload upload-import-all
        upload-preview campaign-new campaign-settings campaign-state campaign-add annotator-admit gold gold-lines
        gold-save export detector-train detector-pre-annotate match expressions-add source-remove project-remove
        campaign-from-ticked campaign-follow-up campaign-weigh schemes scheme scheme-new release-new
        detector-upload detector-download detector-remove learning-accept publishing explanations-rate""",
}
OWN_PART = "sheet sheet-lines sheet-save sheet-context sheet-skipped review review-lines"
SECRET = "only-bor-wrote-this"


def routes(resolver=None, inherited=()):
    for each in (resolver or get_resolver()).url_patterns:
        parameters = (*inherited, *each.pattern.regex.groupindex)
        yield from routes(each, parameters) if isinstance(each, URLResolver) else [(each.name, parameters)]


@pytest.fixture
def world(project, lead):
    build.import_rows(project, build.rows(17, label="idiomatic") + build.rows(3, label="literal"))
    campaign, annotator, bor = build.campaign(project, ["annotator", "bor"])
    build.work(bor, "vague", comment=SECRET)
    build.member(project, "reader", Role.READER)
    editor = build.member(project, "editor", Role.EDITOR)
    teams.create_project(lead=User.objects.create_user("outsider"), name="Elsewhere")
    expression, invitation = project.expressions.get(), project.invitations.create()
    upload = SimpleUploadedFile("new.jsonl", build.as_lines(build.rows(1)).encode())
    building.start(lead=lead, project=project, plan=building.Plan("1.0"))
    detectors.train(lead=lead, project=project, model="majority", encoder="")
    build.run_jobs()
    control.turn_on(campaign, strategy="random", encoder=ENCODER, every=5, random_share=5, control_share=0)
    entry = entries.create(editor=lead, expression=expression)
    decision = decisions.current(project).first()
    return {
        "doubt_id": Doubt.objects.create(decision=decision, meaning=decision.meaning, confidence=0.9).pk,
        "candidate_id": project.candidates.create(form="a b", variants=[], frequency=1, features={}, lines=[]).pk,
        "release_id": project.releases.get().pk,
        "scheme_id": campaign.scheme_id,
        "sentence_id": expression.instances.first().sentence_id,
        "imported_id": project.sources.get().pk,
        "slug": project.slug,
        "campaign_id": campaign.pk,
        "annotator_id": bor.pk,
        "item": build.served(annotator)[0],
        "role": "gold",
        "token": invitation.token,
        "invitation_id": invitation.pk,
        "membership_id": bor.user.memberships.get().pk,
        "job_id": jobs.enqueue("none", project=project, user=editor, title="A job", parameters={}).pk,
        "source_id": uploads.receive(lead=lead, project=project, upload=upload).pk,
        "detector_id": project.detectors.get().pk,
        "expression_id": expression.pk,
        "entry_id": entry.pk,
        "uid": entry.uid,
        "instance": expression.instances.first().pk,
        "explanation_id": entry.explanations.create(language="de", model_written=True, state="pending").pk,
        "run_id": generating.start(editor=lead, project=project, model=GENERATOR, settings=Settings("de")).pk,
    }


def visit(client, name, world):
    world = world | {"source_id": world["imported_id"]} if name == "source-remove" else world
    address = reverse(name, kwargs={key: world[key] for key in dict(routes())[name]})
    with transaction.atomic():
        response = client.get(address)
        if response.status_code == 405:
            asked = [world["instance" if name.startswith("sorting") else "item"]] if name.endswith("context") else []
            response = client.post(address, {"on_screen": asked}, content_type="application/json")
        transaction.set_rollback(True)
    return response


def test_the_table_has_every_route():
    listed = " ".join([ANYONE, SIGNED_IN, OWN_PART, *LEAST_ROLE.values()]).split()
    assert sorted(listed) == sorted(name for name, _ in routes())


def test_a_visitor_is_asked_to_log_in(client, world):
    for name, _ in routes():
        response = visit(client, name, world)
        assert response.get("Location", "").startswith("/login/?next=") != (name in ANYONE.split()), name


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_its_routes_and_no_others(client, world, role):
    client.force_login(User.objects.get(username=role))
    allowed = {
        name: ROLES.index(role) >= ROLES.index(least) for least, names in LEAST_ROLE.items() for name in names.split()
    }
    for name, may in (allowed | dict.fromkeys(OWN_PART.split(), role == "annotator")).items():
        response = visit(client, name, world)
        assert response.status_code in ((200, 302, 400) if may else (404,)), name
        if role in ("annotator", "outsider"):
            assert not re.search(rf"{SECRET}|\bbor\b|\"answers\"", response.text), name


def test_a_lead_cannot_reach_another_projects_objects_through_their_own(client, world):
    client.force_login(User.objects.get(username="outsider"))
    for name, parameters in routes():
        if "slug" in parameters and len(parameters) > 1:
            assert visit(client, name, world | {"slug": "elsewhere"}).status_code == 404, name


def test_a_lead_who_annotates_is_warned_before_any_answer_shows(client, world, lead):
    part = Annotator.objects.create(campaign_id=world["campaign_id"], user=lead)
    client.force_login(lead)
    for name in (
        "agreement",
        "agreement-lines",
        "disputes",
        "disputes-lines",
        "export",
        "agreement-download",
        "release-download",
        "detector",
        "doubts",
        "entry-lines",
        "sorting-lines",
    ):
        assert "This page shows other people's answers" in visit(client, name, world).text, name
    assert "100%" not in visit(client, "campaign", world).text
    client.post(reverse("unblind", args=[world["slug"]]), {"part": part.pk})
    assert "lead has been able to see" in visit(client, "agreement", world).text
    assert SECRET not in visit(client, "sheet-lines", world).text


@pytest.mark.parametrize(
    "body",
    [
        {"saves": "x"},
        {"saves": [{"id": "x", "item": 1}]},
        {"saves": [{"id": uuid.uuid4().hex, "item": 2**70}]},
        {"saves": [{"id": uuid.uuid4().hex, "item": 1}] * 201},
        {"owner": "someone-else"},
    ],
)
def test_a_malformed_save_is_refused(client, world, body):
    client.force_login(User.objects.get(username="annotator"))
    response = build.post_json(client, reverse("sheet-save", args=[world["slug"], world["campaign_id"]]), **body)
    assert response.status_code == 400 and response.json()["error"]
