import io

import pytest
from django.urls import reverse

from annotation import suggestions
from detection import detectors, performance
from detection.mice import registry
from detection.mice.detector import Detector
from detection.mice.examples import divide, examples_in
from detection.runtime import runtime
from idiomine import demo
from projects import teams
from projects.errors import UserError
from projects.locks import Lock
from tests import build
from tests.processes import ENCODER, wait_for


def train(project, lead, model="mice-span", encoder=ENCODER, **options):
    detectors.train(lead=lead, project=project, model=model, encoder=encoder, **options)
    return build.run_jobs()


@pytest.mark.parametrize(
    ("rows", "encoder", "cause"),
    [
        (build.rows(5, label="literal"), ENCODER, "Too few labels"),
        (build.rows(25, label="literal"), ENCODER, "One class only"),
        (build.demo_rows(), "./no/such/encoder", "could not be downloaded or loaded"),
    ],
)
def test_a_failed_job_says_why(project, lead, rows, encoder, cause):
    build.import_rows(project, rows)
    job = train(project, lead, encoder=encoder)
    assert job.state == "failed" and cause in job.outcome
    assert not project.detectors.exists()


def test_only_the_operators_encoders_can_be_asked_for_or_uploaded(project, lead):
    with pytest.raises(UserError, match="not on offer"):
        train(project, lead, encoder="/etc")
    detector = Detector.train(registry.recipe("majority", ""), divide(examples_in(demo.records()), 0), runtime())
    detector.card["encoder"] = "/etc"
    detector.write_archive(stream := io.BytesIO())
    with pytest.raises(UserError, match="not on offer"):
        detectors.adopt(lead=lead, project=project, archive=stream)
    with pytest.raises(UserError, match="not a whole detector"):
        detectors.adopt(lead=lead, project=project, archive=io.BytesIO(b"text"))


def test_a_stored_detector_pre_annotates_a_later_campaign(project, lead):
    build.import_rows(project, build.demo_rows()[:60])
    asked = {"lead": lead, "project": project, "model": "mice-span", "encoder": ENCODER}
    job = detectors.train(**asked)
    assert detectors.train(**asked) == job and job.queue == "ml"
    assert "pre-annotated 0 open items" in build.run_jobs().outcome
    build.campaign(project)
    build.campaign(project, scheme="rating")
    detectors.pre_annotate(lead=lead, detector=project.detectors.get())
    assert "pre-annotated 60 open items" in build.run_jobs().outcome
    assert not suggestions.open_items(project).filter(probability=None).exists()


@pytest.mark.parametrize("model", ["mice-span", "mumuls", "lexicon"])
def test_scores_come_from_held_out_lines_seen_and_unseen_apart(client, project, lead, model):
    build.import_rows(project, build.demo_rows())
    assert train(project, lead, model, activate=False).state == "done"
    detector = project.detectors.get()
    for name, seen in [("seen", True), ("unseen", False)]:
        held, scores = detector.held_out.filter(seen=seen), detector.card["scores"][name]
        right = sum((each.probability >= 0.5) == each.idiomatic for each in held)
        assert scores["sentence"]["accuracy"] == right / len(held) < 1 and scores["baselines"]
    client.force_login(lead)
    page = client.get(detector.get_absolute_url()).text
    assert performance.worst_errors(detector)[0].instance.expression.form in page and "Calibration" in page
    assert not detector.active and f"{detector.pk}: {model}" in client.get(f"/p/{project.slug}/detectors/").text


def test_annotators_are_scored_against_each_other_as_a_detector_would_be(project):
    _, ana, bor = build.campaign(project, count=10)
    build.work(ana, ["idiomatic"] * 6 + ["literal"] * 3 + ["vague"])
    build.work(bor, ["idiomatic"] * 5 + ["literal"] * 5)
    people = performance.annotators_against_each_other(project)
    assert (people.pairs, people.macro_f1) == (9, pytest.approx((10 / 11 + 6 / 7) / 2))


def test_a_downloaded_detector_works_in_another_project(client, project, lead):
    rows = build.demo_rows()
    build.import_rows(project, rows[:200])
    train(project, lead)
    client.force_login(lead)
    archive = client.get(reverse("detector-download", args=[project.slug, project.detectors.get().pk])).getvalue()
    other = teams.create_project(lead=lead, name="Other", language="de")
    build.import_rows(other, rows[150:])
    client.post(reverse("detector-upload", args=[other.slug]), {"archive": io.BytesIO(archive)})
    assert build.run_jobs().state == "done"
    adopted = other.detectors.get()
    assert 80 < adopted.held_out.count() <= 100  # the 50 lines that it has learned from are no test
    assert adopted.card["scores"]["unseen"]["sentence"]["macro_f1"] > 0.6
    client.post(reverse("detector-remove", args=[other.slug, adopted.pk]))
    assert not other.detectors.exists()


SET_UP = """
from tests import build
project = Project.objects.create(slug="p", name="P", language="en")
build.import_rows(project, build.demo_rows() + build.rows(2_500))
print(build.campaign(project)[0].pk)
"""
TRAIN = """
from detection import detectors
detectors.train(lead=User.objects.get(username="admin"), project=Project.objects.get(), model="svm", encoder="")
"""


def test_two_workers_share_a_pre_annotation_and_score_each_item_once(site):
    site.serve()
    with site.connect() as blocker, site.running("worker", "--queue", "ml"):
        campaign = int(site.python(SET_UP))
        blocker.execute("SELECT pg_advisory_lock(%s)", [Lock.CAMPAIGN << 56 | campaign])  # neither gets far alone
        site.python(TRAIN)
        wait_for(
            lambda: site.sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted") == [(2,)]
        )
        blocker.execute("SELECT pg_advisory_unlock_all()")
        [(outcome,)] = wait_for(
            lambda: site.sql("SELECT outcome FROM projects_job WHERE kind = 'train' AND state = 'done'")
        )
        wait_for(lambda: not site.sql("SELECT 1 FROM projects_job WHERE finished_at IS NULL"))
    shares = [n for (n,) in site.sql("SELECT (checkpoint -> 'scored')::int FROM projects_job") if n]
    assert "pre-annotated 2,800 open items" in outcome and len(shares) > 1 and sum(shares) == 2_800
