"""Campaigns in which people rate explanations, blind to the model that wrote each."""

import random
from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import questions, staffing
from annotation.models import Campaign, Item, Scheme
from annotation.questions import Label, Question
from corpus import expressions
from lexicon.models import Explanation, Rating, Run
from projects import audit
from projects.errors import UserError
from projects.models import Project, User

SCALES = ("fluency", "accuracy")
ERROR = "error"


def _scale(name: str, title: str, steps: list[tuple[str, str]]) -> Question:
    return Question(
        name,
        title,
        tuple(Label(str(n), step, str(n), "", rubric) for n, (step, rubric) in enumerate(steps, 1)),
        "ordinal",
    )


def scheme(project: Project) -> Scheme:
    """The two scales and the four kinds of error are the CLIX paper's."""
    fluency = [
        (_("Not the language"), _("It is in another language, or a few words with no grammar.")),
        (_("Beginner"), _("Very plain words, foreign word order, or words left untranslated.")),
        (_("Intermediate"), _("The grammar holds, but the wording is odd or roundabout.")),
        (_("Advanced"), _("Good wording, with at most a small slip.")),
        (_("Native"), _("As a native speaker would put it, briefly and exactly.")),
    ]
    accuracy = [
        (_("Wrong"), _("It has nothing to do with the meaning, or cannot be understood.")),
        (_("Literal"), _("It explains the words, and misses that they are figurative.")),
        (_("Right field"), _("It is about the right kind of situation, but says the wrong thing.")),
        (_("Nearly right"), _("It has the main idea, and lacks a nuance.")),
        (_("Exact"), _("It says what the definition says.")),
    ]
    errors = [
        ("none", _("No error"), ""),
        ("repetition", _("Repetition"), _("Words or ideas come twice.")),
        ("grammar", _("Odd grammar"), _("Agreement, a missing object and the like.")),
        ("mismatch", _("Meaning mismatch"), _("The image is seen, but tied to the wrong thing.")),
        ("literal", _("Literal meaning"), _("The literal reading has crept in.")),
    ]
    asked = [
        _scale("fluency", _("Fluency"), fluency),
        _scale("accuracy", _("Accuracy"), accuracy),
        Question(
            ERROR,
            _("The worst error"),
            tuple(Label(name, title, str(n), "", text) for n, (name, title, text) in enumerate(errors)),
        ),
    ]
    defaults = {"name": _("Explanations: fluency, accuracy and errors"), "definition": questions.to_json(asked)}
    return Scheme.objects.get_or_create(project=project, preset="explanations", defaults=defaults)[0]


@transaction.atomic
def start(
    *,
    project: Project,
    name: str,
    runs: Collection[Run],
    size: int,
    annotators: Collection[User],
    overlap: int,
    by: User | None = None,
) -> Campaign:
    """With a seeded sample of each run, mixed. The texts are rated as the model wrote them."""
    chance, chosen = random.Random(1), list[Explanation]()
    for run in runs:
        ids = list(run.explanations.exclude(written="").values_list("pk", flat=True))
        chosen += Explanation.objects.filter(pk__in=chance.sample(ids, min(size, len(ids)))).select_related("entry")
    if not chosen:
        raise UserError(_("Those runs have written nothing to rate."))
    chance.shuffle(chosen)
    selection = _("up to %(size)d explanations of each of the runs %(runs)s") % {
        "size": size,
        "runs": "; ".join(map(str, runs)),
    }
    settings = {"overlap": overlap, "selection": selection, "suggestions": Campaign.Suggestions.OFF}
    campaign = project.campaigns.create(name=name, kind=Campaign.Kind.TEXTS, scheme=scheme(project), **settings)
    audit.record(project.pk, by, audit.Action.CAMPAIGN_STARTED, campaign)
    staffing.set_annotators(campaign, annotators)
    names = [(each.entry.language, each.entry.headword) for each in chosen]
    found = expressions.ensure_in(project.pk, names)
    items = Item.objects.bulk_create(
        Item(campaign=campaign, expression_id=found[key], text=each.written, reference=each.definition, needed=overlap)
        for each, key in zip(chosen, names, strict=True)
    )
    Rating.objects.bulk_create(Rating(item=item, explanation=each) for item, each in zip(items, chosen, strict=True))
    return campaign
