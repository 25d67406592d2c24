"""A project's audit log. Services write it, so that it covers the pages, the API and the commands alike.

No line holds an answer or a decision's label, so a lead who annotates can read it and stay blind.
"""

from django.db.models import QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from projects.models import Event, Project, User


class Action(TextChoices):
    PROJECT_CREATED = "project-created", _("Created the project")
    PROJECT_CHANGED = "project-changed", _("Changed the project's settings")
    INVITED = "invited", _("Made an invitation")
    INVITATION_REVOKED = "invitation-revoked", _("Revoked an invitation")
    JOINED = "joined", _("Joined")
    ROLE_CHANGED = "role-changed", _("Changed a role")
    MEMBER_REMOVED = "member-removed", _("Removed a member")
    DEACTIVATED = "deactivated", _("Deactivated an account")
    REACTIVATED = "reactivated", _("Reactivated an account")
    ANONYMISED = "anonymised", _("Anonymised a person")
    RESET_LINK = "reset-link", _("Made a link for a new password")
    JOB_STARTED = "job-started", _("Started a job")
    JOB_CANCELLED = "job-cancelled", _("Cancelled a job")
    IMPORTED = "imported", _("Imported a file")
    EXPORTED = "exported", _("Exported data")
    SCHEME_SAVED = "scheme-saved", _("Saved a scheme")
    CAMPAIGN_STARTED = "campaign-started", _("Started a campaign")
    CAMPAIGN_CHANGED = "campaign-changed", _("Changed a campaign")
    ITEMS_ADDED = "items-added", _("Added items")
    GOLD_CHANGED = "gold-changed", _("Changed the items with known answers")
    ADMITTED = "admitted", _("Admitted an annotator")
    UNBLINDED = "unblinded", _("Chose to see others' answers")
    ADJUDICATED = "adjudicated", _("Adjudicated")
    REOPENED = "reopened", _("Took an adjudication back")
    WEIGHED = "weighed", _("Settled items by Dawid-Skene")
    ACCEPTED = "accepted", _("Accepted suggestions in bulk")
    TAKEN_BACK = "taken-back", _("Took accepted suggestions back")
    MODEL_DELETED = "model-deleted", _("Deleted a model")
    ENTRY_STATUS = "entry-status", _("Changed an entry's status")
    ENTRY_DELETED = "entry-deleted", _("Deleted an entry")
    PUBLISHING_CHANGED = "publishing-changed", _("Changed how the lexicon is published")


def record(project_id: int, by: User | None, action: Action, detail: object = "", person: User | None = None) -> None:
    """Call it in the transaction that makes the change."""
    Event.objects.create(project_id=project_id, actor=by, action=action, detail=str(detail), person=person)


def changes(before: object, after: dict[str, object]) -> str:
    """The fields that differ: numbers and choices with their values, and texts by name alone."""
    differing = {name: value for name, value in after.items() if getattr(before, name) != value}
    return ", ".join(
        name if name in ("guidelines", "description", "quotable") else f"{name} {getattr(before, name)} → {value}"
        for name, value in differing.items()
    )


def log(project: Project) -> QuerySet[Event]:
    return project.events.select_related("actor", "person")
