import html
import re
from dataclasses import replace

import pytest
from django.urls import reverse

from annotation import suggestions
from corpus import removal
from lexicon import entries, evidence, examples, finding, gdex, senses, theming
from lexicon.models import Entry, Lexicon
from projects.errors import UserError
from tests import build


@pytest.fixture
def entry(project, lead):
    rows = [row | {"year": 2000 + n % 2} for n, row in enumerate(build.demo_rows()[:30])]
    build.import_rows(project, rows)
    return entries.create(
        editor=lead, expression=project.expressions.get(form="break the ice"), definition="To ease a meeting."
    )


def fresh(entry):
    return Entry.objects.get(pk=entry.pk)


def by_sense(entry):
    return evidence.summarise(fresh(entry), evidence.lines_of(fresh(entry))).counts["sense"]


def test_an_entry_starts_with_idiomatic_examples_and_is_offered_a_literal_one(entry, project, lead):
    [sense], expression = entry.article.senses, entry.links.get().expression
    labels = dict(expression.instances.values_list("pk", "items__decisions__meaning"))
    assert [labels[each.instance] for each in sense.examples] == ["idiomatic"] * 3
    assert all(re.search(r"\[\[.*ice", str(each)) for each in sense.examples)
    assert [labels[each.instance] for each in examples.proposed(project, [expression.pk], sense.examples)][-2:] == [
        "idiomatic",
        "literal",
    ]
    assert entries.create(editor=lead, expression=expression) == entry
    assert "break the ice" not in [row[1] for row in entries.ready_for_entry(project)]


def test_an_expression_with_no_idiomatic_decision_gets_no_entry(project, lead):
    build.import_rows(project, build.rows(2, label="literal"))
    with pytest.raises(UserError, match="no instance that was decided idiomatic"):
        entries.create(editor=lead, expression=project.expressions.get())
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    "worse",
    [
        "a short joke will often break the ice at the start of a long meeting",
        "A joke can break the ice .",
        "It will often help to break the ice at the start of a long meeting .",
        "A joke helped Anna to break the ice at the start of the Berlin meeting .",
        "A short joke will often break the ice at the start of meeting #4 @ noon .",
        "A short quip will often break the ice at the start of a long meeting .",
    ],
)
def test_gdex_prefers_a_whole_plain_sentence(worse):
    def score(text):
        return gdex.score(
            words := text.split(), range(words.index("break"), words.index("ice") + 1), "en", {"quip", "ice"}
        )

    assert score("A short joke will often break the ice at the start of a long meeting .") == 1 > score(worse)


def test_every_figure_opens_as_many_lines_and_a_models_guesses_are_apart(entry, project, client, lead):
    build.import_rows(project, build.rows(4))
    campaign = build.campaign(project)[0]
    suggestions.store(campaign, "m", dict.fromkeys(campaign.items.values_list("pk", flat=True), 0.9))
    summary = evidence.summarise(entry, evidence.lines_of(entry))
    assert summary.counts["reading"] == {"idiomatic": 9, "literal": 5, "other": 1, "undecided": 4}
    assert summary.counts["model"] == {"idiomatic": 4} and summary.overall.idiomatic.value == 9 / 14
    assert [(each.value, each.lines) for each in summary.by_metadata["year"]] == [("2000", 8), ("2001", 7)]
    assert len(summary.counts["form"]) > 2 and sum(summary.counts["order"].values()) == 9
    client.force_login(lead)
    page = client.get(entry.get_absolute_url()).text
    claims = re.findall(r'href="([^"]+/lines/[^"]*)">(?:<b>)?(\d+)<', page)
    claims += re.findall(r'href="([^"]+/lines/[^"]*)">[^<]+</a>&nbsp;<span class="interval">(\d+)<', page)
    assert len(claims) > 15
    for address, count in claims:
        assert client.get(html.unescape(address)).context["page"].paginator.count == int(count), address


def test_examples_outlive_their_corpus(entry, project, client, lead):
    removal.purge(project.sources.get())
    client.force_login(lead)
    assert entry.article.senses[0].examples[0].pieces[0][0] in html.unescape(client.get(entry.get_absolute_url()).text)
    entries.delete(entry)
    assert not project.expressions.exists()


def test_changes_to_different_fields_are_joined_and_to_the_same_one_are_shown(entry, project, client, lead):
    client.force_login(lead)
    address, own = reverse("entry-edit", args=[project.slug, entry.pk]), entry.article.senses[0].id
    start = client.get(address).context["form"].senses[0].initial
    form = {"version": 1, "headword": "break the ice", "status": "draft", **{f"{own}-{k}": v for k, v in start.items()}}
    assert client.post(address, form | {f"{own}-definition": "First."}).status_code == 302
    assert client.post(address, form | {"variants": "crack the ice", "new-definition": "To start."}).status_code == 302
    assert ([s.definition for s in fresh(entry).article.senses], fresh(entry).article.variants) == (
        ["First.", "To start."],
        ("crack the ice",),
    )
    refused = client.post(address, form | {f"{own}-definition": "Second.", f"{own}-own": "Let us [[break the ice]]."})
    shown = refused.context["form"]
    assert "<ins>First</ins>" in refused.text and fresh(entry).version == shown["version"].value() == 3
    assert (shown.senses[0]["definition"].value(), shown["variants"].value()) == ("Second.", "crack the ice")
    assert shown.senses[0]["own"].value() == "Let us [[break the ice]]."


def test_lines_follow_a_split_a_merge_and_a_restore(entry, lead):
    old = entry.article.senses[0]
    new = senses.split(editor=lead, entry=entry, sense_id=old.id, definition="To go first.")
    senses.sort(editor=lead, entry=entry, instance_id=old.examples[0].instance, sense_id=new.id)
    assert by_sense(entry) == {old.id: 8, new.id: 1} and fresh(entry).article.senses[1].examples == old.examples[:1]
    senses.merge(editor=lead, entry=entry, sense_id=old.id, into_id=new.id)
    assert by_sense(entry) == {new.id: 9} and len(fresh(entry).article.senses[0].examples) == 3
    entries.set_status(editor=lead, chosen=Entry.objects.all(), status="reviewed")
    with pytest.raises(UserError, match="has changed"):
        entries.restore(editor=lead, revision=entry.revisions.get(version=3), version=4)
    assert entries.restore(editor=lead, revision=entry.revisions.get(version=3), version=5).status == "reviewed"
    assert by_sense(entry) == {old.id: 8, new.id: 1}


def test_merged_entries_keep_each_ones_lines_in_its_sense(entry, project, lead, client):
    other = entries.create(editor=lead, expression=project.expressions.exclude(form="break the ice").get())
    entries.set_status(editor=lead, chosen=Entry.objects.filter(pk=entry.pk), status="published")
    counts = by_sense(entry) | by_sense(other)
    merged = senses.merge_entries(editor=lead, entry=other, into=entry)
    assert by_sense(merged) == counts and len(counts) == 2
    assert (merged.article.variants, merged.status) == ((other.headword,), "draft")
    client.force_login(lead)
    assert client.get(other.get_absolute_url()).url == entry.get_absolute_url()


def test_renaming_a_theme_changes_its_entries(entry, project, lead):
    entries.save(editor=lead, entry=entry, article=replace(entry.article, themes=("Time", "Love")), version=1)
    assert len(finding.lexicon_of(project).themes) == 81
    theming.rename(editor=lead, project=project, old="Time", new="Čas")
    theming.rename(editor=lead, project=project, old="Love", new="")
    assert fresh(entry).themes == ["Čas"] and len(finding.lexicon_of(project).themes) == 80


SLOVENE = """headword,definition,theme,language
črna ovca,kdor se razlikuje od družine,Family,sl
cvetlice saditi,lepšati,Beauty,sl
dati roko v ogenj,jamčiti za koga,Certainty,sl
šteti zvezde,lenariti,Laziness,sl
zlata jama,vir velikega dobička,Success,sl
[komu] brati levite,oštevati,Anger and annoyance,sl
"""


@pytest.mark.parametrize(
    ("typed", "first"),
    [("črn", "črna ovca"), ("CRNIH OVC", "črna ovca"), ("stejem", "šteti zvezde"), ("dal roke", "dati roko v ogenj"),
     ("dobicek", "zlata jama"), ("lazi", "šteti zvezde"), ("o'v & !", None), ("'", None)],
)  # fmt: skip
def test_search_finds_inflected_words_without_diacritics_and_meanings_and_themes(project, typed, first):
    build.import_lexicon(project, SLOVENE)
    found = finding.search(project.entries.live(), typed, ["sl"])
    assert [each.headword for each in found][:1] == [first] * bool(first) or (not first and len(found) < 2)


def test_search_knows_an_irregular_form_that_is_a_word_itself(entry, project):
    assert finding.search(project.entries.live(), "broke ice", ["en"]) == [entry]


def test_the_a_to_z_is_in_the_languages_own_order_also_after_an_upgrade(project):
    build.import_lexicon(project, SLOVENE)
    Entry.objects.update(sort_key=b"", letter="")
    Lexicon.objects.update(collation="older")
    finding.lexicon_of(project)
    assert (
        [each.letter for each in project.entries.in_order()]
        == finding.letters(project.entries.all(), "sl")
        == list("BCČDŠZ")
    )
