import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from corpus.models import Instance
from detection import detectors
from detection.discovery import scanning
from detection.mice import registry
from detection.mice.detector import Detector
from detection.mice.examples import divide, examples_in
from detection.models import Find
from detection.runtime import runtime
from idiomine import demo
from lexicon import growth, inbox
from projects import jobs
from tests import build
from tests.processes import ENCODER

ROWS, TEXT, HIDDEN = build.demo_parts()


@pytest.fixture(scope="module")
def archive():
    examples = [each for each in examples_in(demo.records()) if each.expression not in HIDDEN]
    Detector.train(registry.recipe("tagger", ENCODER), divide(examples, 0), runtime()).write_archive(
        stream := io.BytesIO()
    )
    return stream.getvalue()


@pytest.fixture
def tagger(project, lead, archive):
    build.import_rows(project, ROWS)
    build.import_text(project, TEXT, "novel.txt", format="lines")
    detectors.adopt(lead=lead, project=project, archive=io.BytesIO(archive))
    build.run_jobs()
    return project.detectors.get()


def scan(lead, tagger):
    scanning.start(editor=lead, detector=tagger, source=None)
    assert build.run_jobs().state == "done"
    return {each.form: each for _, each in inbox.waiting(tagger.project)}


def test_a_scan_finds_unlisted_idioms_and_the_command_agrees(project, lead, tagger, write, archive, tmp_path):
    found = scan(lead, tagger)
    assert set(HIDDEN) <= set(list(found)[:15]), list(found)
    assert not set(found) & {row["expression"] for row in ROWS} and "the ice" not in found
    assert any(project.candidates.get(form=form).variants for form in HIDDEN)
    call_command("discover", project="study", detector=write(archive), output=tmp_path / "out", stderr=io.StringIO())
    rows = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert [row["expression"] for row in rows] == list(found) and rows[0]["score"] > rows[-1]["score"]


def test_a_scan_that_died_goes_on_from_its_last_chunk(project, lead, tagger, monkeypatch):
    expected, tagged, original = list(scan(lead, tagger)), [], scanning.tag

    def dying(*arguments):
        for last, finds in original(*arguments):
            tagged.append(last)
            yield last, finds
            if len(tagged) == 2:
                raise KeyboardInterrupt

    monkeypatch.setattr(scanning, "CHUNK", 100)
    monkeypatch.setattr(scanning, "tag", dying)
    with pytest.raises(KeyboardInterrupt):
        jobs.run(scanning.start(editor=lead, detector=tagger, source=None).pk)
    assert Find.objects.exists() and build.run_jobs().state == "done"
    assert len(set(tagged)) == len(tagged) > 2 and not Find.objects.exists()
    assert set(expected[:10]) == {each.form for _, each in inbox.waiting(project)[:10]}


def test_each_answer_has_its_effect_and_is_not_asked_again(client, project, lead, tagger):
    found, campaign = scan(lead, tagger), build.campaign(project)[0]
    client.force_login(lead)

    def answer(name, action, **fields):
        address = reverse("inbox-answer", args=[project.slug, found[name].pk])
        return client.post(address, {"action": action, "form": name, **fields}, follow=True).text

    other, before = next(form for form in found if form not in HIDDEN), inbox.waiting(project)[-1][0]
    assert "is now an entry" in answer(HIDDEN[0], "accept") and "answered already" in answer(HIDDEN[0], "reject")
    entry = project.entries.get()
    assert entry.article.senses[0].examples and list(growth.by_source(project, by_text=True)) == ["novel.txt"]
    assert "Discovery</th>" in client.get(reverse("growth", args=[project.slug])).text
    answer(HIDDEN[1], "send", campaign=campaign.pk)
    assert campaign.items.filter(expression__form=HIDDEN[1]).count() > 10
    assert "has no expression" in answer(HIDDEN[2], "merge", known="unheard of")
    answer(HIDDEN[2], "merge", known="BREAK the ice")
    assert Instance.objects.filter(expression__form="break the ice", source__name="novel.txt").count() > 10
    for action in ("reject", "restore", "reject"):
        assert "notice success" in answer(other, action)
    assert inbox.waiting(project)[-1][0] != before
    assert client.get(reverse("inbox-answered", args=[project.slug])).text.count('scope="row"') == 4
    assert not {*HIDDEN[:3], other} & set(scan(lead, tagger))
