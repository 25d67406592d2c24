import csv
import io
import json
from dataclasses import replace

import jsonschema
import pytest
import rdflib
from lxml import etree

from corpus.formats.tables import write_xlsx
from lexicon import exchange
from lexicon.formats import ontolex, registry
from projects import teams
from projects.errors import UserError
from tests import build

RICH = [
    {"id": "1", "headword": "pull someone's leg", "definition": "To tease <b>& fool</b>\x0b.", "status": "published",
     "variants": ["pull [pron] leg"], "themes": ["deception and LYING", "Jokes"], "labels": "informal, dated",
     "equivalents": ["de: jemanden auf den Arm nehmen"], "related": ["=break the ice"], "explanation zh": "开玩笑",
     "examples": ["🙂 She [[pulled]] my [[leg]]."], "literal examples": ["The vet [[pulled]] its [[leg]]."],
     "example sources": ["novel.txt", "–"], "model written": "zh"},
    {"id": "1", "headword": "pull someone's leg", "definition": "NA"},
    {"id": "an odd/id", "headword": "=break the ice", "definition": ""},
]  # fmt: skip


def exported(project, name, **options):
    registry.FORMATS[name].write(exchange.edition(project, **options), stream := io.BytesIO())
    return stream.getvalue()


def check_against_schemas(project, data):
    schema = json.loads((data.parent / "schemas/dmlex-1.0/dmlex.schema.json").read_text())
    jsonschema.validate(json.loads(exported(project, "dmlex")), schema)
    etree.RelaxNG(file=data.parent / "schemas/tei-lex0-0.9.4/TEILex0.rng").assertValid(
        etree.fromstring(exported(project, "tei"))
    )


@pytest.fixture
def rich(project):
    assert build.import_lexicon(project, json.dumps(RICH))["entries"] == 2
    return project


def test_idiomkb_imports_whole_and_only_once_and_its_exports_validate(project, lead, data):
    content = (data / "explanations/idiomkb-en.json").read_bytes()
    assert build.import_lexicon(project, content) == {"entries": 3_990, "extended": 0, "skipped": 0}
    entry = project.entries.get(headword="Dutch courage")
    assert entry.article.senses[0].definition.startswith("false courage") and entry.explanations.count() == 2
    check_against_schemas(project, data)
    build.import_lexicon(other := teams.create_project(lead=lead, name="Other"), exported(project, "dmlex"))
    assert exchange.edition(other).records == exchange.edition(project).records
    assert build.import_lexicon(project, json.dumps(json.loads(content)[:200]))["skipped"] == 200


def test_exports_validate_when_empty_and_with_everything(project, data):
    check_against_schemas(project, data)
    build.import_lexicon(project, json.dumps(RICH))
    for published in (False, True):
        assert len(json.loads(exported(project, "dmlex", published=published))["entries"]) == 2 - published
    check_against_schemas(project, data)


def test_dmlex_counts_code_points_and_survives_a_round_trip(rich, lead):
    entry = json.loads(exported(rich, "dmlex"))["entries"][1]
    assert (
        entry["placeholderMarkers"] == [{"startIndex": 5, "endIndex": 14}]
        and "theme:Deception and lying" in entry["labels"]
    )
    assert [tuple(each.values()) for each in entry["senses"][0]["examples"][0]["headwordMarkers"]] == [
        (6, 12),
        (16, 19),
    ]
    build.import_lexicon(other := teams.create_project(lead=lead, name="Other"), exported(rich, "dmlex"))
    assert exchange.edition(other).records == exchange.edition(rich).records


def test_csv_survives_a_round_trip_and_holds_no_formula(rich, lead):
    def content(project):
        records = exchange.edition(project).records
        return [
            (
                replace(r.article, senses=[replace(s, id="") for s in r.article.senses]),
                [replace(g, sense="") for g in r.glosses],
            )
            for r in records
        ]

    build.import_lexicon(other := teams.create_project(lead=lead, name="Other"), written := exported(rich, "csv"))
    assert content(other) == content(rich) and b"'=break" in written


def test_ontolex_and_anki_hold_the_entries(rich):
    graph = rdflib.Graph().parse(data=exported(rich, "ontolex"), format="turtle")
    assert len(set(graph.subjects(rdflib.RDF.type, ontolex.ONTOLEX.MultiWordExpression))) == 2
    assert rdflib.Literal("开玩笑", lang="zh") in graph.objects(None, rdflib.SKOS.definition)
    assert len(set(graph.objects(None, ontolex.FRAC.attestation))) == 2
    lines = [line for line in exported(rich, "anki").decode().split("\n") if line and not line.startswith("#")]
    first, (front, back, tags, _id) = csv.reader(lines, delimiter="\t")
    assert (first[0], front, tags) == ("&#61;break the ice", "pull someone&#x27;s leg", "Deception_and_lying Jokes")
    assert "&lt;b&gt;" in back and "<b>pulled</b>" in back and "model-written" in back


def workbook(rows):
    write_xlsx(rows, stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "headword,definition\ncafé society,007\nnull,NA\n",
        "My idioms;\r\n\r\nMeaning; IDIOM \r\n007;café society\r\n;\r\nNA;null\r\n".encode("cp1252"),
        "Headword\tEnglish meaning\ncafe\u0301 society\t007\nnull\tNA".encode("utf-16"),
        workbook([["Idioms"], ["headword", "definition"], ["café society", "007"], ["null", "NA"]]),
        '{"café society": "007", "null": "NA"}',
        '{"expression": "café society", "explanation": "007"}\n{"expression": "null", "explanation": "NA"}\n',
    ],
    ids=["csv", "excel-csv", "utf-16", "xlsx", "json", "json-lines"],
)
def test_a_file_as_people_save_it_gives_the_same_entries(project, content):
    build.import_lexicon(project, content)
    assert [(e.headword, e.article.senses[0].definition) for e in project.entries.in_order()] == [
        ("café society", "007"),
        ("null", "NA"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,count\nice,4\n", "no row of headings"),
        ("headword,definition\nfine,yes\n,lost\n", "line 3: the headword is empty"),
        ("headword,definition\na,b\nc,d\ne,one, two\n", "line 4: the row has more cells"),
        ("headword,definition,status\na,b,final\n", "the status “final”"),
        ('[{"headword": "a"}, {"headword": {"x": 1}}]', "entry 2"),
        ('{"langCode": "en", "entries": [{"senses": []}]}', "entry 1: “headword” is missing"),
        (
            '{"headword": "a", "senses": [{"examples": [{"text": "a", '
            '"headwordMarkers": [{"startIndex": 0, "endIndex": 9}]}]}]}',
            "outside it",
        ),
        ("[" * 5_000, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_fault_and_stores_nothing(project, content, cause):
    with pytest.raises(UserError, match=cause):
        build.import_lexicon(project, content)
    assert not project.entries.exists()


def test_json_on_one_long_line_is_read(project):
    assert build.import_lexicon(project, '[{"headword": "a b"}' + " " * 9 * 2**20 + "]")["entries"] == 1


def test_a_later_import_extends_drafts_and_overwrites_nothing(rich):
    counts = build.import_lexicon(rich, "headword,definition\n'=Break the ice,To begin.\npull someone's leg,Other.\n")
    assert counts == {"entries": 0, "extended": 1, "skipped": 1}
    assert [[s.definition[:2] for s in e.article.senses] for e in rich.entries.in_order()] == [["To"], ["To", "NA"]]


def test_the_commands_import_and_export(site, write, tmp_path):
    result = site.run(
        "lexicon", "import", write("idiom,en_meaning,de_meaning,n\na b,One.,Eins.,1"), "--project", "p", "--json"
    )
    assert (
        json.loads(result.stdout)["entries"] == 1 and "“n” was not read" in result.stderr and "in “en”" in result.stderr
    )
    site.run("lexicon", "export", "--project", "p", "--format", "dmlex", "--output", tmp_path / "out")
    assert json.loads((tmp_path / "out").read_text())["translationLanguages"] == ["de"]
