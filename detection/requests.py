"""Asks a worker to train or to pre-annotate. The web process imports this, so it stays clear of torch."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from detection.models import Detector
from projects import jobs
from projects.errors import UserError
from projects.models import Job, Project, Queue, User

JOB = "detect"


def jobs_of(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=JOB)


@transaction.atomic
def _enqueue(lead: User, project: Project, title: str, **parameters: object) -> Job:
    """A second click finds the first one's job."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    same = jobs_of(project).filter(state__in=Job.UNFINISHED, cancel_requested=False, parameters=parameters).first()
    return same or jobs.enqueue(JOB, project=project, user=lead, title=title, parameters=parameters, queue=Queue.ML)


def train(*, lead: User, project: Project, encoder: str) -> Job:
    if encoder not in settings.IDIOMINE_ENCODERS:
        raise UserError(_("That encoder is not on offer here. The operator lists them in IDIOMINE_ENCODERS."))
    return _enqueue(lead, project, _("Train MICE on %s and pre-annotate") % encoder, encoder=encoder)


def pre_annotate(*, lead: User, detector: Detector) -> Job:
    return _enqueue(lead, detector.project, _("Pre-annotate with detector %d") % detector.pk, detector=detector.pk)
