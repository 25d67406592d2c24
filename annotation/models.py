import uuid
from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now, Random
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.questions import Question, from_json
from corpus.models import Expression, Instance, Source
from projects.models import Project, User

UNSCORED = 2.0
"""The priority of an item that no detector has seen. Scored ones lie from 0 to 1, and a strategy's choices below."""


class Reason(models.TextChoices):
    """Why an item was served."""

    NEXT = "next", _("Next in order")
    RANDOM = "random", _("Drawn for the random sample")
    SHUFFLED = "shuffled", _("In random order")
    COVER = "cover", _("To cover its expression")
    UNCERTAIN = "uncertain", _("The model is least certain")
    DIVERSE = "diverse", _("Uncertain, and unlike the other choices")
    COMMITTEE = "committee", _("A committee of models disagrees")
    RARER = "rarer", _("It may be its expression's rarer reading")
    STARTED = "started", _("Someone else has started it")
    GOLD = "gold", _("Its answer is known")


class Scheme(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="schemes")
    name = models.CharField(_("name"), max_length=120)
    preset = models.CharField(max_length=20, blank=True)
    definition = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "preset"], condition=~Q(preset=""), name="one_copy_of_a_preset")
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return from_json(self.definition)

    @property
    def main(self) -> Question:
        """The first question: the one that exports, training and the lexicon read."""
        return self.questions[0]


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def of(self, project: Project) -> "CampaignQuerySet":
        visible = Q(source=None) | Q(source__state=Source.State.READY)
        return self.filter(visible, project=project).select_related("scheme", "project")


class Campaign(models.Model):
    class Kind(models.TextChoices):
        IN_CONTEXT = "in-context", _("In context")
        OUT_OF_CONTEXT = "out-of-context", _("Out of context")
        TEXTS = "texts", _("Texts to rate")

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        PAUSED = "paused", _("Paused")
        CLOSED = "closed", _("Closed")

    class Suggestions(models.TextChoices):
        FIRST = "first", _("Shown only to an item's first annotator")
        SHOWN = "shown", _("Shown to everyone")
        OFF = "off", _("Never shown")

    class Policy(models.TextChoices):
        UNANIMOUS = "unanimous", _("When all annotators agree")
        MAJORITY = "majority", _("By majority")
        DAWID_SKENE = "dawid-skene", _("By Dawid-Skene, which weighs each annotator's reliability")
        BY_HAND = "by-hand", _("By hand only")

    project = models.ForeignKey(Project, models.CASCADE, related_name="campaigns")
    source = models.OneToOneField(Source, models.CASCADE, null=True, help_text="The file whose labels it holds.")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="follow_ups")
    name = models.CharField(_("name"), max_length=255)
    kind = models.CharField(max_length=15, choices=Kind, default=Kind.IN_CONTEXT)
    scheme = models.ForeignKey(Scheme, models.RESTRICT, related_name="campaigns")
    guidelines = models.TextField(_("guidelines"), blank=True, max_length=100_000)
    overlap = models.PositiveSmallIntegerField(_("annotators per item"), default=2)
    suggestions = models.CharField(_("suggestions"), max_length=5, choices=Suggestions, default=Suggestions.FIRST)
    policy = models.CharField(_("settle items"), max_length=12, choices=Policy, default=Policy.UNANIMOUS)
    unsure_calls_another = models.BooleanField(_("“Don't know” calls in one more annotator"), default=False)
    gold_every = models.PositiveSmallIntegerField(_("lines per hidden gold item"), default=20)
    pass_mark = models.PositiveSmallIntegerField(_("pass mark of the qualification round, in percent"), default=80)
    active = models.BooleanField(default=False, help_text="Whether active learning orders it.")
    random_share = models.PositiveSmallIntegerField(default=10, help_text="While active, the percent drawn at random.")
    control_share = models.PositiveSmallIntegerField(_("percent of items whose suggestion is hidden"), default=0)
    random_credit = models.PositiveSmallIntegerField(default=0, help_text="Percent of a draw that is already due.")
    state = models.CharField(max_length=6, choices=State, default=State.OPEN)
    selection = models.TextField(blank=True, help_text="How the items were chosen, a line for each addition.")
    last_sequence = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CampaignQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(condition=Q(overlap__gte=1, gold_every__gte=2), name="campaign_numbers_in_range")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.project.slug, self.pk])

    @property
    def in_context(self) -> bool:
        return self.kind == self.Kind.IN_CONTEXT


class Annotator(models.Model):
    """A person's part in a campaign."""

    class Qualification(models.TextChoices):
        PENDING = "pending"
        PASSED = "passed"
        FAILED = "failed"

    uid = models.UUIDField(default=uuid.uuid4, help_text="Names their outbox in the browser.")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="annotators")
    user = models.ForeignKey(User, models.RESTRICT, related_name="annotator_set")
    active = models.BooleanField(default=True)
    qualification = models.CharField(max_length=7, choices=Qualification, default=Qualification.PENDING)
    cursor = models.PositiveBigIntegerField(default=0, help_text="No started item up to this number is open to them.")
    served = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, help_text="When the places that they hold go to others.")
    unblinded_at = models.DateTimeField(null=True, help_text="When they first chose to see others' answers.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_annotator_per_person")]

    def __str__(self) -> str:
        return str(self.user)


class Item(models.Model):
    class Role(models.TextChoices):
        REGULAR = "regular", _("Regular")
        GOLD = "gold", _("Hidden gold")
        QUALIFICATION = "qualification", _("Qualification")
        ACCEPTED = "accepted", _("Accepted from a model")

    KNOWN = (Role.GOLD, Role.QUALIFICATION)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    expression = models.ForeignKey(Expression, models.CASCADE, related_name="items")
    instance = models.ForeignKey(Instance, models.CASCADE, null=True, related_name="items")
    text = models.TextField(blank=True, db_default="", help_text="What is rated, in a campaign of texts.")
    reference = models.TextField(blank=True, db_default="", help_text="What that text should say.")
    role = models.CharField(max_length=13, choices=Role, db_default=Role.REGULAR)
    needed = models.PositiveSmallIntegerField(help_text="The overlap, or one more after a “don't know”.")
    taken = models.PositiveSmallIntegerField(db_default=0, help_text="Places held or judged.")
    judged = models.PositiveSmallIntegerField(db_default=0)
    sequence = models.PositiveBigIntegerField(null=True, help_text="Set when it is started, and when a place opens.")
    priority = models.FloatField(db_default=UNSCORED)
    probability = models.FloatField(null=True, help_text="A detector's, that the instance is idiomatic.")
    suggester = models.CharField(max_length=40, blank=True, db_default="")
    reason = models.CharField(max_length=10, choices=Reason, db_default=Reason.NEXT, help_text="Fixed once started.")
    lot = models.FloatField(db_default=Random(), help_text="The random sample is the items with the lowest.")
    at_random = models.BooleanField(db_default=False)
    control = models.BooleanField(null=True, help_text="Whether its suggestion is hidden, if that was left to chance.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "instance"], name="an_instance_once_per_campaign"),
            models.UniqueConstraint(
                fields=["campaign", "expression"],
                condition=Q(instance=None, text=""),
                name="an_expression_once_per_campaign",
            ),
            models.CheckConstraint(
                condition=Q(judged__lte=F("taken"), taken__lte=F("needed")), name="overlap_is_never_exceeded"
            ),
        ]
        indexes = [
            models.Index(
                fields=["campaign", "priority", "id"],
                condition=Q(sequence=None, role="regular"),
                name="unstarted_items",
            ),
            models.Index(
                fields=["campaign", "sequence"],
                condition=Q(sequence__isnull=False, taken__lt=F("needed")),
                name="started_items",
            ),
            models.Index(fields=["campaign", "role"], condition=~Q(role="regular"), name="gold_items"),
            models.Index(fields=["campaign", "lot"], condition=Q(at_random=False), name="undrawn_items"),
        ]


class Place(models.Model):
    """An item as served to one annotator."""

    class State(models.TextChoices):
        HELD = "held"
        DONE = "done"
        SKIPPED = "skipped"
        LAPSED = "lapsed"

    item = models.ForeignKey(Item, models.CASCADE, related_name="places", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="places", db_index=False)
    state = models.CharField(max_length=7, choices=State, default=State.HELD)
    reason = models.CharField(max_length=10, choices=Reason)
    first = models.BooleanField(default=False, help_text="Whether this is the item's first annotator.")
    probability = models.FloatField(null=True, help_text="The item's, when it was served.")
    shown_probability = models.FloatField(null=True, help_text="The suggestion that was sent to their sheet.")
    hidden_probability = models.FloatField(null=True, help_text="The one that was not, because the item is a control.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_place_per_annotator")]
        indexes = [models.Index(fields=["annotator", "state"], name="places_by_state")]


class Judgment(models.Model):
    """One revision of one person's answer. Only `counted` ever changes."""

    save_id = models.UUIDField(null=True, help_text="Made by the browser, so that a repeated save is harmless.")
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgments", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="judgments")
    revision = models.PositiveIntegerField(db_default=1)
    answers = models.JSONField(help_text="Question name to label name. Empty when an answer is withdrawn.")
    span = ArrayField(models.SmallIntegerField(), null=True, help_text="Only when corrected.")
    comment = models.TextField(blank=True, db_default="")
    counted = models.BooleanField(db_default=True, help_text="The revision that overlap, agreement and decisions use.")
    surplus = models.BooleanField(db_default=False, help_text="It arrived when there was no place for it.")
    bulk = models.BooleanField(db_default=False)
    shown_probability = models.FloatField(null=True, help_text="The suggestion on screen, if any.")
    milliseconds = models.PositiveIntegerField(null=True, help_text="How long the line was the current one.")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["save_id"], condition=Q(save_id__isnull=False), name="a_save_lands_once"),
            models.UniqueConstraint(fields=["item", "annotator", "revision"], name="revisions_are_numbered"),
            models.UniqueConstraint(fields=["item", "annotator"], condition=Q(counted=True), name="one_answer_counts"),
            models.CheckConstraint(condition=Q(counted=False) | Q(surplus=False), name="surplus_never_counts"),
        ]


class Decision(models.Model):
    class Method(models.TextChoices):
        UNANIMOUS = "unanimous", _("Unanimous")
        MAJORITY = "majority", _("Majority")
        DAWID_SKENE = "dawid-skene", _("Dawid-Skene")
        ADJUDICATED = "adjudicated", _("Adjudicated")
        IMPORTED = "imported", _("Imported")
        MODEL = "model", _("A model's, accepted in bulk")

    class Rank(models.IntegerChoices):
        """The highest is the current one. Lower ones stay, and count again if it goes."""

        MODEL = 10
        IMPORTED = 20
        AUTOMATIC = 30
        ADJUDICATED = 40

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions", db_index=False)
    method = models.CharField(max_length=12, choices=Method)
    rank = models.PositiveSmallIntegerField(choices=Rank)
    answers = models.JSONField()
    meaning = models.CharField(max_length=20, blank=True, help_text="Of the first question's label.")
    span = ArrayField(models.SmallIntegerField(), null=True, help_text="Only when corrected.")
    note = models.TextField(blank=True, db_default="")
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "rank"], name="one_decision_per_rank")]


class Release(models.Model):
    """Frozen when it is made: nothing here is computed again, and nothing depends on the rows that it came from."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=100)
    archive = models.FileField(upload_to="releases")
    sha256 = models.CharField(max_length=64, help_text="Of the archive.")
    checksums = models.JSONField(help_text="The name and SHA-256 of each file in the archive, in order.")
    contents = models.FileField(upload_to="releases", help_text="Each instance's label and span, for finding changes.")
    card = models.TextField(help_text="The dataset card, in Markdown.")
    instance_count = models.PositiveIntegerField()
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, related_name="releases")
    unclear = models.BooleanField(help_text="Whether it keeps what was settled as vague or don't know.")
    model_labels = models.BooleanField(default=False, help_text="Whether it keeps what was accepted from a model.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.project.slug, self.pk])
