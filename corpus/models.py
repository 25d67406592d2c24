import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Exists, OuterRef, Q

from projects.models import Project, User


class SourceQuerySet(models.QuerySet["Source"]):
    def ready(self) -> "SourceQuerySet":
        return self.filter(state=Source.State.READY)


class Source(models.Model):
    """One imported file. Nothing under it shows until it is ready, which makes an import all-or-nothing."""

    class State(models.TextChoices):
        UPLOADED = "uploaded"
        IMPORTING = "importing"
        READY = "ready"
        REMOVING = "removing"

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    sheet = models.CharField(max_length=100, blank=True, help_text="A workbook's sheets are imported one by one.")
    upload = models.FileField(upload_to="uploads", blank=True, help_text="Kept only until it has been imported.")
    format = models.CharField(max_length=30, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADED)
    languages = ArrayField(models.CharField(max_length=35), default=list)
    attributes = ArrayField(models.CharField(max_length=10), default=list, help_text="Of tag and upos, those it has.")
    is_corpus = models.BooleanField(default=False, help_text="Running text, as opposed to lines chosen for a hit.")
    sentence_count = models.PositiveIntegerField(default=0)
    token_count = models.PositiveBigIntegerField(default=0)
    instance_count = models.PositiveIntegerField(default=0, help_text="Those that the file itself marked.")
    judgment_count = models.PositiveIntegerField(default=0)
    notes = models.JSONField(default=list, help_text="Warnings about how the file was read.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SourceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "sha256", "sheet"], condition=Q(state="ready"), name="a_file_is_imported_once"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="documents")
    meta = models.JSONField()


def split_column(text: str) -> list[str]:
    return text.split("\t") if text else []


class Sentence(models.Model):
    """Each column joins its tokens' values with tabs, which takes far less room than an array of text."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="sentences", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="sentences")
    language = models.CharField(max_length=35, blank=True)
    word = models.TextField()
    lemma = models.TextField()
    tag = models.TextField(blank=True)
    upos = models.TextField(blank=True)
    glued = ArrayField(models.SmallIntegerField(), default=list, help_text="The tokens that no space follows.")
    original = models.TextField(blank=True, help_text="A cupt sentence's own lines, for writing it back whole.")

    class Meta:
        indexes = [models.Index(fields=["source", "id"], name="sentences_in_order")]

    @property
    def tokens(self) -> list[str]:
        return split_column(self.word)

    @property
    def lemmas(self) -> list[str]:
        return split_column(self.lemma)


class ExpressionQuerySet(models.QuerySet["Expression"]):
    def ready(self) -> "ExpressionQuerySet":
        """Not those of an unfinished import. One that has no source at all belongs to an entry."""
        sources = Source.objects.filter(expressions=OuterRef("pk"))
        return self.filter(Exists(sources.ready()) | ~Exists(sources))


class Expression(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="expressions")
    language = models.CharField(max_length=35, blank=True)
    form = models.TextField(help_text="As first spelled.")
    key = models.TextField(help_text="Case-folded.")
    plain = models.TextField(help_text="Case-folded and without diacritics, for sorting and searching.")
    sources = models.ManyToManyField(Source, related_name="expressions")

    objects = ExpressionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "language", "key"], name="one_expression_per_form")]

    def __str__(self) -> str:
        return self.form


class InstanceQuerySet(models.QuerySet["Instance"]):
    def of(self, project: Project) -> "InstanceQuerySet":
        return self.filter(source__project=project, source__state=Source.State.READY)


class Instance(models.Model):
    """One occurrence of an expression. It never changes: a corrected span belongs to a judgment."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="instances")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="instances")
    expression = models.ForeignKey(Expression, models.RESTRICT, related_name="instances")
    span = ArrayField(models.SmallIntegerField())
    key = models.TextField(blank=True, db_default="", help_text="The id that its file gave it.")
    split = models.CharField(max_length=5, blank=True, db_default="")
    meta = models.JSONField(db_default=models.Value({}, models.JSONField()))

    objects = InstanceQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=~Q(span=[]), name="an_instance_has_a_span")]
