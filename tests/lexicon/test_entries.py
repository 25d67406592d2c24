from dataclasses import astuple

import pytest
from django.urls import reverse

from corpus import removal
from lexicon import entries
from lexicon.models import Entry
from projects.errors import UserError
from tests import build


@pytest.fixture
def entry(project, lead):
    build.import_rows(project, build.demo_rows()[:15])
    return entries.create(editor=lead, expression=project.expressions.get(), definition="To ease a first meeting.")


def test_an_entry_has_counts_and_idiomatic_examples(entry, project, lead):
    assert astuple(entries.counts_for(entry.expression))[:4] == (15, 9, 5, 1)
    examples = entry.senses.get().examples.all()
    assert [each.instance.items.get().decisions.get().meaning for each in examples] == ["idiomatic"] * 3
    assert entries.create(editor=lead, expression=entry.expression) == entry
    assert entries.ready_for_entry(project) == []


def test_an_expression_with_no_idiomatic_decision_gets_no_entry(project, lead):
    build.import_rows(project, build.rows(2, label="literal"))
    with pytest.raises(UserError, match="no instance that was decided idiomatic"):
        entries.create(editor=lead, expression=project.expressions.get())
    assert not Entry.objects.exists()


def test_examples_outlive_their_corpus(entry, project, client, lead):
    removal.purge(project.sources.get())
    client.force_login(lead)
    assert "A joke about the weather" in client.get(entry.get_absolute_url()).text


def test_two_editors_do_not_overwrite_each_other(entry, project, client, lead):
    client.force_login(lead)
    address = reverse("entry-edit", args=[project.slug, entry.pk])
    offered = list(client.get(address).context["form"].offered)
    form = {"version": 1, "headword": "break the ice", "examples": [offered[0], offered[-1]]}
    assert client.post(address, form | {"definition": "First."}).status_code == 302
    refused = client.post(address, form | {"definition": "Second."}).text
    assert all(part in refused for part in ("Someone else changed", "First.", "Second."))
    assert (entry.senses.get().definition, entry.senses.get().examples.count()) == ("First.", 2)
