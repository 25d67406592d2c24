import csv
import io
import json

import pytest
from django.core.management import call_command

from projects.errors import UserError
from tests import build
from tests.processes import ENCODER


def run(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def test_train_ignores_test_rows_and_predict_keeps_the_order_with_no_database(site, write, tmp_path):
    rows = [row | {"split": "test" if n % 5 == 0 else "train", "n": n} for n, row in enumerate(build.demo_rows()[:75])]
    flipped = [row | {"label": "literal"} if row["split"] == "test" else row for row in rows]
    for name, each in [("a", rows), ("b", flipped)]:
        site.run("train", write(build.as_lines(each)), "--encoder", ENCODER, "--output", tmp_path / name)
    assert (tmp_path / "a/weights.safetensors").read_bytes() == (tmp_path / "b/weights.safetensors").read_bytes()
    rows += [{"tokens": ["No", "span"], "label": "anything"}]
    result = site.run("predict", tmp_path / "a", write(build.as_lines(rows)), "--output", tmp_path / "out.jsonl")
    assert "1 rows have no span" in result.stderr
    written = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    for row, out in zip(json.loads(json.dumps(rows)), written, strict=True):
        assert row.items() < out.items()
        assert out["predicted"] == ("idiomatic" if out["probability"] >= 0.5 else "literal")
    assert not (site.home / "postgres").exists()


def excerpt_of(path, tmp_path, sentences):
    (folder := tmp_path / path.parent.name).mkdir(exist_ok=True)
    (folder / path.name).write_text("\n\n".join(path.read_text().split("\n\n")[:sentences]) + "\n\n")
    return folder / path.name


def test_one_command_writes_all_the_papers_tables_and_plots(data, tmp_path):
    slovene = excerpt_of(data / "parseme/SL/test.cupt", tmp_path, 600)
    arguments = [data / "sloie-layout/colf-vid.txt", slovene, "--output", tmp_path, "--model=svm", "--model=majority"]
    tables = run("experiment", "all", *arguments)
    assert (
        " ".join(tables)
        == "seen-sentences seen-tokens unseen-sentences unseen-tokens left-out size balance cross-lingual"
    )
    svm, majority = tables["seen-sentences"]
    assert svm["Macro F1"] > majority["Macro F1"] == majority["Majority macro F1"]
    assert len(tables["left-out"]) == 2 * len({row["Expression"] for row in tables["left-out"]}) > 50
    assert {row["Trained on"] for row in tables["cross-lingual"]} == {"the main dataset", "SL", "both"}
    assert {row["Majority macro F1"] < 0.35 for row in tables["cross-lingual"]} == {True}
    assert len(list(csv.reader((tmp_path / "size.csv").open(encoding="utf-8-sig")))) == 1 + 12
    assert "\\toprule" in (tmp_path / "balance.tex").read_text() and "<svg" in (tmp_path / "left-out.svg").read_text()


def test_the_ensembles_combine_mice_on_each_encoder(data, write, tmp_path):
    encoders = ["--encoder", ENCODER, "--encoder", data / "elmo"]
    models = ["--model=mice", "--model=vote", "--model=mm"]
    rows = write(build.as_lines(build.demo_rows()[:125]))
    tables = run("experiment", "unseen", rows, *encoders, *models, "--output", tmp_path)
    assert [row["Model"] for row in tables["unseen-tokens"]] == ["mice (all-MiniLM-L6-v2)", "mice (elmo)", "vote", "mm"]


def test_lexicon_matching_is_scored_on_parsemes_own_splits(data, tmp_path):
    files = data.glob("parseme/HR/*.cupt")
    [row] = run("experiment", "tagging", *files, "--model=lexicon", "--output", tmp_path)["tagging"]
    assert row["Test idioms"] == (data / "parseme/HR/test.cupt").read_text().count(":VID")
    assert row["Precision"] > 0.3 and 0 < row["Recall"] < 0.6


def test_an_experiment_without_its_kind_of_file_says_so(write):
    with pytest.raises(UserError, match="needs cupt files"):
        run("experiment", "cross-lingual", write(build.as_lines(build.demo_rows())))


def test_simulate_gives_the_mean_curve_over_three_seeds(write):
    result = run("simulate", write(build.as_lines(build.demo_rows())), "--encoder", ENCODER, "--budget", 110)
    assert [point["labels"] for point in result["curve"]] == [20, 40, 60, 80, 100, 110]
    first, *_, last = result["curve"]
    assert last["macro_f1"] == pytest.approx(sum(last["seeds"]) / 3) and last["macro_f1"] > first["macro_f1"] + 0.05
