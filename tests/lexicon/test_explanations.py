import io
import json

import krippendorff
import pytest
from django.core.management import call_command
from django.urls import reverse

from lexicon import exchange, finding
from lexicon.explain import backend, embedding, overlap
from lexicon.explain.backend import Prompt, Server
from lexicon.explain.flags import flags_of
from lexicon.explain.strategies import Settings
from lexicon.explanations import evaluation, generating, learning, rating, review
from lexicon.models import Explanation
from projects.errors import UserError
from tests import build
from tests.lexicon.servers import CHAT_MODEL, real_server, scripted_server
from tests.processes import GENERATOR


@pytest.fixture
def server(settings):
    with scripted_server() as server:
        settings.IDIOMINE_SERVERS = {"lab": Server(server.url, timeout=0.5, retries=1)}
        settings.IDIOMINE_GENERATORS = ["lab:m", GENERATOR]
        yield server


@pytest.fixture
def entry(project):
    build.import_lexicon(project, build.demo_lexicon())
    return project.entries.get(headword="break the ice")


def generate(project, lead, entry=None, model="lab:m", **settings):
    run = generating.start(editor=lead, project=project, entry=entry, model=model, settings=Settings("de", **settings))
    build.run_jobs()
    run.refresh_from_db()
    return run


def test_the_client_and_the_local_back_end_agree_on_a_real_chat_model():
    prompt = Prompt("What is the capital of France?", (("What is the capital of Italy?", "Rome."),))
    with real_server() as url:
        servers = backend.servers_in({"IDIOMINE_SERVER_LAB_URL": url})
        [remote] = backend.connect(f"lab:{CHAT_MODEL}", servers).complete([prompt], 12)
    local = backend.connect(CHAT_MODEL, {}).complete([prompt, Prompt("Name a colour. " * 20)], 12)[0]
    assert "Paris" in remote and local == remote


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([500, "Fine."], "Fine."),
        (["stall", "Fine."], "Fine."),
        (["", "Fine."], "Fine."),
        ([None, b'{"choices": []}'], ""),
        ([503, 503], "status 503"),
        (["stall"] * 2, "within 0.5 seconds"),
        ([401], "status 401"),
        ([b"<html>"], "other than"),
    ],
)
def test_a_server_that_fails_stalls_or_says_nothing(server, settings, monkeypatch, script, expected):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    server.script, model = list(script), backend.connect("lab:m", settings.IDIOMINE_SERVERS)
    if expected in ("Fine.", ""):
        assert model.complete([Prompt("?")], 9) == [expected]
    else:
        with pytest.raises(UserError, match=expected):
            model.complete([Prompt("?")], 9)
    assert [key for key, _ in server.requests] == ["Bearer none"] * len(script)


def test_a_failed_run_keeps_what_it_has_and_goes_on(project, lead, entry, server):
    server.script = [server.usual] * 3 + ["", ""] + [500, 500]
    run = generate(project, lead)
    assert run.job.state == "failed" and [each.flags for each in run.explanations.all()] == [[], [], [], ["empty"]]
    generating.resume(editor=lead, run=run)
    assert "Wrote 20 explanations, of which 1 are flagged" in build.run_jobs().outcome and len(server.requests) == 23
    with pytest.raises(UserError, match="not on offer"):
        generate(project, lead, model="/etc")


def test_the_default_is_grounded_only_in_a_reviewed_definition(project, lead, entry, server):
    own = generate(project, lead, entry).explanations.get()
    sense = entry.article.senses[0]
    assert own.route == "grounded" and sense.definition in own.prompts[0] and sense.examples[0].text in own.prompts[0]
    assert (own.model_written, own.state, own.reference) == (True, "pending", "Erklärung Nummer 0") and own.sim > 20
    build.import_lexicon(project, "headword,definition\ngo spare,Unchecked words.")
    server.script = ["To get angry."]
    draft = generate(project, lead, project.entries.get(headword="go spare")).explanations.get()
    assert (draft.route, draft.first_step) == ("pipeline", "To get angry.") and "Unchecked" not in str(server.requests)
    assert "German" in draft.prompts[1] and draft.prompts[1].endswith("To get angry.")


@pytest.mark.parametrize(("selection", "theme"), [("random", None), ("theme", "Danger"), ("induced", "Secrecy")])
def test_shots_are_other_entries_drawn_as_asked(project, lead, entry, server, selection, theme):
    server.script = ["Keeping secrets"] * (selection == "induced")
    generate(project, lead, entry, route="direct", shots=3, selection=selection, sentence=True, theme=True, length=2)
    *shots, request = [each["content"] for each in server.requests[-1][1]]
    assert len(set(shots[1::2])) == 3 and "Erklärung Nummer 0" not in shots
    assert all(f"topic is: {theme or ''}" in each for each in shots[::2])
    assert all(part in request for part in ("in German", "A joke about", "Danger", "two sentences"))
    assert entry.article.senses[0].definition not in str(server.requests)


def test_only_an_approved_explanation_is_exported_or_found(project, lead, entry, server):
    def glosses():
        return next(each.glosses for each in exchange.edition(project).records if each.id == entry.uid)

    own = generate(project, lead, entry).explanations.get()
    assert not glosses()[0].model_written and not finding.search(project.entries.live(), "wohler", ["en"])
    review.approve(editor=lead, explanation=own, text="Damit sich alle wohler fühlen.")
    assert [(each.text, each.model_written) for each in glosses()] == [("Damit sich alle wohler fühlen.", True)]
    assert finding.search(project.entries.live(), "wohler fuhl", ["en"]) == [entry]
    review.reject(editor=lead, explanation=own)
    assert not glosses() and Explanation.objects.get(pk=own.pk).written == server.usual


@pytest.mark.parametrize(
    ("text", "language", "flags"),
    [
        ("Etwas sagen, damit sich alle wohler fühlen.", "de", []),
        ("„Break the ice“ heißt, die Stimmung zu lockern.", "de", []),
        ("打破僵局，让大家放松下来", "zh", []),
        (" … ", "de", ["empty"]),
        ("Un modo de empezar empezar o empezar una charla", "es", ["repetitive"]),
        ("To say something that makes people feel at ease.", "de", ["language"]),
        ('"Break the ice" bedeutet', "de", ["echo"]),
    ],
)
def test_obvious_faults_are_flagged(text, language, flags):
    assert flags_of(text, "break the ice", language) == flags


def test_the_measures_work_on_any_script():
    assert overlap.rouge_l("a b c d", "A c e") == pytest.approx(100 * 4 / 7)
    assert overlap.rouge_l("打破僵局", "打破沉默") == overlap.rouge_l("нарушить молчание", "нарушить покой") == 50
    assert (
        0
        < overlap.bleu(["让大家放松下来吧"], ["让大家放松下来"], "zh")
        < overlap.bleu(["один два три и"], ["один два три и"], "ru")
    )
    same, other = embedding.sim(["Ein Geheimnis verraten"] * 2, ["To reveal a secret", "To work all night"])
    assert same > 80 > 40 > other


def test_ratings_give_means_and_ordinal_alpha_and_scores_go_by_theme(client, project, lead, entry, server):
    run, people = generate(project, lead), [build.member(project, name) for name in ("ana", "bor")]
    campaign = rating.start(project=project, name="Rated", runs=[run], size=4, annotators=people, overlap=2)
    given = [[5, 4, 2, 1], [5, 3, 2, 2]]
    for annotator, own in zip(campaign.annotators.all(), given, strict=True):
        build.work(annotator, [{"fluency": str(n), "accuracy": "4", "error": "literal"} for n in own])
    (_, rated, count, fluency, alpha, accuracy, undefined), errors = (
        table.rows[0] for table in evaluation.ratings(project)
    )
    assert (rated, count, fluency, accuracy, undefined.value, errors[-1]) == (4, 8, "3.00", "4.00", None, 8)
    assert alpha.value == pytest.approx(krippendorff.alpha(given, level_of_measurement="ordinal"))
    assert [row[:4] for row in evaluation.automatic(run.explanations.all())[-1].rows] == [
        [theme, "de", "grounded", n] for theme, n in [("Danger", 7), ("Secrecy", 7), ("Success", 6)]
    ]
    client.force_login(lead)
    for address in (reverse("explanations-scores", args=[project.slug]), f"{campaign.get_absolute_url()}agreement/"):
        assert f"{alpha.value:.3f}" in client.get(address).text


def test_themes_are_suggested_by_repeated_prompts_and_an_editor_picks(client, project, lead, server):
    build.import_lexicon(project, "headword\nspill the beans\n")
    server.script = ["Food; Secrecy", "1. secrecy 2. Gossip and rumor", "Telling lies"]
    learning.start_tagging(editor=lead, project=project, model="lab:m")
    build.run_jobs()
    entry = project.entries.get()
    assert entry.suggested_themes == ["Secrecy", "Food", "Gossip and rumor", "Deception and lying"] and not entry.themes
    assert len({messages[0]["content"] for _, messages in server.requests}) == 3
    client.force_login(lead)
    client.post(reverse("entry-theme", args=[project.slug, entry.pk]), {"theme": "Secrecy"})
    assert project.entries.get().themes == ["Secrecy"]


def test_a_real_t5_is_fine_tuned_and_then_explains(project, lead, entry, monkeypatch):
    monkeypatch.setattr("lexicon.explain.tuning.EPOCHS", 2)
    learning.start_tuning(editor=lead, project=project, base=GENERATOR, language="de")
    assert build.run_jobs().state == "done"
    tuned = project.tuned_models.get()
    assert tuned.examples == 20 and min(tuned.losses) < tuned.losses[0] - 0.5
    before, after = (
        generate(project, lead, entry, name, route="direct").explanations.get() for name in (GENERATOR, str(tuned))
    )
    assert before.text and after.text and before.text != after.text


def test_the_command_explains_with_a_real_model():
    options = {"to": "de", "definition": "To reveal a secret.", "stderr": io.StringIO()}
    call_command("explain", "spill the beans", "--json", stdout=(out := io.StringIO()), **options)
    result = json.loads(out.getvalue())
    assert result["explanation"] not in ("", options["definition"])
    assert (result["model"], result["route"]) == (GENERATOR, "grounded")
