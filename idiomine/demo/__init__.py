"""A project to look around in: model-written sentences, and simulated annotators who are part of the way through."""

import random
import re
import tempfile
import uuid
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from django.db import transaction

from annotation import campaigns, ingest, judging, queue, schemes
from annotation.models import Campaign
from corpus.formats import jsonl
from corpus.formats.files import InputFile
from corpus.formats.records import Mark, Record
from corpus.models import Instance, Source
from lexicon import entries
from projects import accounts
from projects.models import Project, Role, User

SLUG = "demo"
LABELS = {"I": "idiomatic", "L": "literal", "V": "vague"}
SIMULATED = {"Simulated A": (7, 0.04), "Simulated B": (5, 0.07), "Simulated C": (3, 0.12)}
"""How many sheets each has done, and how often they give a random label."""
ENTRIES = 6


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def definitions() -> dict[str, str]:
    return dict(re.findall(r"^= (.+) \| (.+)$", _read("sentences.txt"), re.MULTILINE))


def records() -> Iterator[Record]:
    """The demo's sentences with their model-given labels."""
    expression = ""
    for number, line in enumerate(_read("sentences.txt").splitlines(), 1):
        if line.startswith("="):
            expression = line[1:].partition("|")[0].strip()
        elif line[:1] in LABELS:
            tokens: list[str] = []
            span: list[int] = []
            for index, part in enumerate(re.split(r"[\[\]]", line[1:])):
                words = re.findall(r"[\w']+|\S", part)
                span += range(len(tokens), len(tokens) + len(words)) if index % 2 else []
                tokens += words
            yield Record(number, tokens, [Mark(tuple(span), expression, LABELS[line[0]], key=f"demo-{number}")], "en")


@transaction.atomic
def create(lead: User) -> None:
    """Does nothing if there is a demo already."""
    description = (
        "The sentences and definitions are model-written, and the other annotators are simulated. "
        "Try everything here, but do not cite its figures."
    )
    defaults = {"name": "Demo: English idioms", "language": "en", "description": description}
    project, new = Project.objects.get_or_create(slug=SLUG, defaults=defaults)
    if not new:
        return
    project.memberships.create(user=lead, role=Role.LEAD)
    truth = _import_sentences(project)
    simulated = [accounts.placeholder(project, name) for name in SIMULATED]
    scheme = schemes.preset(project, "sloie")
    campaign = Campaign(project=project, name="Idiomatic or literal?", scheme=scheme, guidelines=_read("guidelines.md"))
    campaigns.start(campaign, annotators=[lead, *simulated], members=Instance.objects.of(project), by=lead)
    _simulate(campaign, truth)
    for pk, form, *_counts in entries.ready_for_entry(project)[:ENTRIES]:
        definition = f"{definitions()[form]} (Model-written.)"
        entries.create(editor=lead, expression=project.expressions.get(pk=pk), definition=definition)


def _import_sentences(project: Project) -> dict[str, str]:
    """Without their labels, which are returned by id for the simulation."""
    rows = [jsonl.to_row(record, record.marks[0]) for record in records()]
    random.Random(1).shuffle(rows)  # the file lists each expression's idiomatic lines first
    truth = {row["id"]: row.pop("label") for row in rows}
    with tempfile.NamedTemporaryFile() as stream:
        jsonl.write_objects(rows, stream.file)
        stream.flush()
        source = Source.objects.create(project=project, name="model-written-sentences.jsonl", sha256=SLUG)
        ingest.import_file(source, InputFile(Path(stream.name), name=source.name))
    return truth


def _simulate(campaign: Campaign, truth: dict[str, str]) -> None:
    chance, question = random.Random(1), campaign.scheme.main
    labels = [label.name for label in question.labels]
    for turn in range(max(sheets for sheets, _ in SIMULATED.values())):
        names = [name for name, (sheets, _) in SIMULATED.items() if turn < sheets]
        for name in names:
            annotator = campaign.annotators.get(user__placeholder_name=name)
            saves = []
            for place in queue.next_places(annotator):
                label = truth[place.item.instance.key if place.item.instance else ""]
                if chance.random() < (0.5 if label == "vague" else SIMULATED[name][1]):
                    label = chance.choice(labels)
                pace = round(chance.lognormvariate(8.2, 0.4))
                saves.append(
                    judging.Save(uuid.uuid4(), place.item_id, answers={question.name: label}, milliseconds=pace)
                )
            judging.save(annotator, saves)
