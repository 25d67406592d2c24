"""Projects, their people, their jobs and their audit log."""

from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter, IsoDateTimeFilter
from rest_framework import mixins

from projects import access, audit, jobs, leaving, teams
from projects.api.base import InProject, Readable, Resource, operation
from projects.api.fields import Choice, IdFilter, Language, Text, Whole, filters, shape, stored
from projects.api.shapes import JobShape, Person
from projects.models import Event, Invitation, Job, Membership, Project, Role, User

ProjectShape = stored(Project, "slug name language description created_at")
ProjectSettings = shape("ProjectSettings", name=Text(120), language=Language(), description=Text(2000, default=""))
Member = stored(Membership, "id role", "Member", user=Person())
InvitationShape = stored(Invitation, "id token role uses_left expires_at")
Invite = shape(
    "Invite", role=Choice(Role.choices, default=Role.ANNOTATOR), uses_left=Whole(1, teams.MAX_USES, default=1)
)
EventShape = stored(Event, "id action detail created_at", actor=Person(allow_null=True), person=Person(allow_null=True))


class Projects(Readable, Resource):
    """The projects that you are in."""

    model, serializer_class = Project, ProjectShape
    lookup_field = lookup_value_converter = "slug"

    def visible(self) -> QuerySet[Project]:
        return access.projects_of(self.request.user)

    @operation("post", takes=ProjectSettings, gives=ProjectShape, status=201)
    def create(self, **given: str) -> Project:
        """You become its lead."""
        return teams.create_project(lead=self.request.user, **given)

    @operation("patch", takes=ProjectSettings, gives=ProjectShape)
    def partial_update(self, **given: str) -> Project:
        """For its leads."""
        actor = access.actor(self.request, self.target.slug, access.LEADS)
        return teams.update_project(actor.project, by=actor.user, **given)


class Members(Readable, InProject):
    """The people in the project, and their roles."""

    model, serializer_class, lookup_url_kwarg, readers = Membership, Member, "membership_id", access.LEADS
    filterset_class = filters(role=ChoiceFilter(choices=Role.choices))

    def visible(self) -> QuerySet[Membership]:
        return self.project.memberships.select_related("user")

    @operation("put", takes=shape("NewRole", role=Choice(Role.choices)), gives=Member)
    def update(self, role: str) -> Any:
        """Give them another role."""
        teams.change_role(self.target, Role(role), by=self.user)
        return self.target

    @operation("delete")
    def destroy(self) -> None:
        """Remove them from the project. Their judgments stay."""
        teams.change_role(self.target, None, by=self.user)


class Placeholders(mixins.ListModelMixin, InProject):
    """The annotators that imported files name."""

    model, serializer_class, lookup_url_kwarg, readers = User, Person, "placeholder_id", access.LEADS

    def visible(self) -> QuerySet[User]:
        return self.project.placeholders.all()

    @operation("post")
    def anonymise(self) -> None:
        """Erase the name for good. The judgments stay."""
        leaving.anonymise(by=self.user, person=self.target)


class Invitations(mixins.ListModelMixin, InProject):
    """The invitations that can still be used."""

    model, serializer_class, lookup_url_kwarg, readers = Invitation, InvitationShape, "invitation_id", access.LEADS

    def visible(self) -> QuerySet[Invitation]:
        return teams.open_invitations().filter(project=self.project)

    @operation("post", takes=Invite, gives=InvitationShape, status=201)
    def create(self, **given: Any) -> Invitation:
        """Its link is `/join/<token>/`. A program gives the token to `sign-up` or `join`."""
        return teams.invite(lead=self.user, project=self.project, **given)

    @operation("delete")
    def destroy(self) -> None:
        """Revoke it."""
        teams.revoke(lead=self.user, invitation=self.target)


class Jobs(Readable, InProject):
    """Background work. An editor sees the jobs that they started."""

    model, serializer_class, lookup_url_kwarg = Job, JobShape, "job_id"
    readers = writers = access.EDITORS
    filterset_class = filters(state=ChoiceFilter(choices=Job.State.choices), kind=CharFilter())

    def visible(self) -> QuerySet[Job]:
        return access.jobs(self.actor).filter(parent=None)

    @operation("post")
    def cancel(self) -> None:
        """A running job ends when it next reports progress."""
        jobs.cancel(self.target, by=self.user)


class Events(mixins.ListModelMixin, InProject):
    """The audit log, oldest first."""

    model, serializer_class, readers = Event, EventShape, access.LEADS
    filterset_class = filters(
        action=ChoiceFilter(choices=audit.Action.choices),
        actor=IdFilter(),
        since=IsoDateTimeFilter("created_at", "gte"),
    )

    def visible(self) -> QuerySet[Event]:
        return audit.log(self.project)
