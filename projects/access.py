"""The one place where a request's project becomes an object. What a person may not see is a 404."""

from dataclasses import dataclass
from typing import cast

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from projects.models import Job, Membership, Project, ProjectQuerySet, Role, User

LEADS = frozenset({Role.LEAD})
EDITORS = LEADS | {Role.EDITOR}
READERS = EDITORS | {Role.READER}
"""Those who may see decisions and other people's judgments."""
ANNOTATORS = EDITORS | {Role.ANNOTATOR}
MEMBERS = frozenset(Role)


@dataclass(frozen=True)
class Actor:
    """A person in a project."""

    user: User
    project: Project
    role: Role

    @property
    def leads(self) -> bool:
        return self.role in LEADS

    @property
    def edits(self) -> bool:
        return self.role in EDITORS

    @property
    def reads(self) -> bool:
        return self.role in READERS


def user_of(request: HttpRequest) -> User:
    """The login middleware has turned everyone else away."""
    return cast(User, request.user)


def projects_of(user: User) -> ProjectQuerySet:
    projects = Project.objects.live()
    return projects if user.is_superuser else projects.filter(memberships__user=user)


def actor(request: HttpRequest, slug: str, roles: frozenset[Role]) -> Actor:
    user = user_of(request)
    if user.is_superuser:
        return Actor(user, get_object_or_404(Project.objects.live(), slug=slug), Role.LEAD)
    memberships = Membership.objects.select_related("project").filter(project__removed=False)
    membership = get_object_or_404(memberships, user=user, project__slug=slug)
    if membership.role not in roles:
        raise Http404
    return Actor(user, membership.project, Role(membership.role))


def jobs(actor: Actor) -> QuerySet[Job]:
    """An editor sees the jobs that they started."""
    return actor.project.jobs.filter(Q() if actor.leads else Q(created_by=actor.user))


def job(actor: Actor, job_id: int) -> Job:
    return get_object_or_404(jobs(actor), pk=job_id)


def superuser(request: HttpRequest) -> User:
    if not (user := user_of(request)).is_superuser:
        raise Http404
    return user


def accounts(request: HttpRequest) -> QuerySet[User]:
    """An account can be in several projects, so only a superuser manages it."""
    superuser(request)
    return User.objects.filter(placeholder_in=None)


def any_lead(request: HttpRequest) -> User:
    user = user_of(request)
    if not user.is_superuser and not user.memberships.filter(role=Role.LEAD, project__removed=False).exists():
        raise Http404
    return user
