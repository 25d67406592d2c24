import pytest

from annotation import suggestions
from detection import requests
from projects.errors import UserError
from tests import build
from tests.processes import ENCODER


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
    requests.train(lead=lead, project=project, encoder=encoder)
    job = build.run_jobs()
    assert job.state == "failed" and cause in job.outcome
    assert not project.detectors.exists()


def test_only_the_operators_encoders_can_be_asked_for(project, lead):
    with pytest.raises(UserError, match="not on offer"):
        requests.train(lead=lead, project=project, encoder="/etc")


def test_a_stored_detector_pre_annotates_a_later_campaign(project, lead):
    build.import_rows(project, build.demo_rows()[:60])
    job = requests.train(lead=lead, project=project, encoder=ENCODER)
    assert requests.train(lead=lead, project=project, encoder=ENCODER) == job and job.queue == "ml"
    assert "pre-annotated 0 open items" in build.run_jobs().outcome
    build.campaign(project)
    build.campaign(project, scheme="rating")
    requests.pre_annotate(lead=lead, detector=project.detectors.get())
    assert "pre-annotated 60 open items" in build.run_jobs().outcome
    assert not suggestions.open_items(project).filter(probability=None).exists()
