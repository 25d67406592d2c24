import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import expit
from sklearn.metrics import f1_score
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from detection.mice import kernel, recurrent, registry, scores
from detection.mice.detector import Detector
from detection.mice.examples import Example, Splits, divide, examples_in, sample
from detection.mice.mixture import Mixture
from detection.mice.models import span
from detection.mice.models.ensembles import vote
from detection.runtime import runtime
from idiomine import demo
from projects.errors import UserError
from tests.detection.devices import DEVICES
from tests.processes import ENCODER

SPLITS = divide(examples_in(demo.records()), seed=0, test_share=0.2)
LEAST_MACRO_F1 = {"majority": 0.3, "expression-majority": 0.3, "svm": 0.5, "mumuls": 0.3, "lexicon": 0.3, "tagger": 0.6}


def archive_of(detector):
    detector.write_archive(stream := io.BytesIO())
    return stream


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("model", registry.MODELS)
def test_each_model_learns_and_reads_back_on_a_cpu(model, device):
    members = ("mice-span", "svm", "expression-majority") if registry.MODELS[model].combines else ()
    detector = Detector.train(registry.recipe(model, ENCODER, members=members), SPLITS, runtime(device))
    predictions = detector.predict(SPLITS.test)
    assert scores.of_sentences(SPLITS.test, predictions).macro_f1 > LEAST_MACRO_F1.get(model, 0.65)
    if model in ("mice", "tagger"):
        assert scores.of_tokens(SPLITS.test, predictions).f1 > 0.5
    again = Detector.load(archive_of(detector), runtime("cpu"))
    differences = [a.probability - b.probability for a, b in zip(again.predict(SPLITS.test), predictions, strict=True)]
    assert np.abs(differences).mean() < (1e-3 if device == "cpu" else 0.05)
    assert again.predict([]) == [] and again.card == json.loads(json.dumps(detector.card))
    assert again.has_read(SPLITS.train[0]) and not again.has_read(SPLITS.test[0])


def test_mice_runs_on_elmo(data):
    splits = replace(SPLITS, train=SPLITS.train[::4])
    detector = Detector.train(registry.recipe("mice", str(data / "elmo")), splits, runtime())
    [prediction] = detector.predict(SPLITS.test[:1])
    assert prediction.tokens.shape == (len(SPLITS.test[0].tokens), 3) and 0 < prediction.probability < 1
    with pytest.raises(UserError, match="ELMo cannot be fine-tuned"):
        Detector.train(registry.recipe("mice-tuned", str(data / "elmo")), splits, runtime())


def test_mice_span_works_from_a_few_dozen_labels():
    few = Splits(sample(SPLITS.train, 36, 0), ())
    predictions = Detector.train(registry.recipe("mice-span", ENCODER), few, runtime()).predict(SPLITS.test)
    result = scores.of_sentences(SPLITS.test, predictions)
    assert result.macro_f1 > result.majority_macro_f1 + 0.15


@pytest.mark.parametrize("most", [6_000, 400])
def test_span_probabilities_are_calibrated_in_one_fit_or_several(monkeypatch, most):
    monkeypatch.setattr(span, "MAX_FIT", most)
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(4_000, 12))
    truth = chance.random(4_000) < expit(2 * vectors[:, 0] + 1)
    examples = [Example((str(n),), (0,), f"e{n % 20}", bool(label)) for n, label in enumerate(truth)]
    classifier = span.SpanClassifier.fit(examples[:1_200], vectors[:1_200])[0]
    for keys in ([each.key for each in examples[1_200:]], ["unseen"] * 2_800):
        probabilities = expit(classifier.log_odds(keys, vectors[1_200:]))
        assert scores.calibration_error(scores.calibration(truth[1_200:], probabilities)) < 0.06
        assert ((probabilities > 0.5) == truth[1_200:]).mean() > 0.75


def test_left_out_scores_equal_those_of_a_fit_without_the_sentence():
    chance = np.random.default_rng(0)
    vectors, truth, groups = chance.normal(size=(30, 8)), chance.random(30) < 0.6, np.arange(30) // 2
    ridge, odds = kernel.Ridge.fit(vectors, groups % 3, groups, truth)
    points = kernel.points(vectors, ridge.centre, ridge.spread)
    alike = kernel.likeness(points, points, groups % 3, groups % 3)
    refitted = alike[:2, 2:] @ np.linalg.solve(alike[2:, 2:] + kernel.RIDGE * np.eye(28), 2.0 * truth[2:] - 1)
    assert odds[:2] == pytest.approx(refitted * ridge.lines[1, 0] + ridge.lines[1, 1], abs=1e-3)


def test_the_network_equals_a_bidirectional_gru():
    network = recurrent.Network(8, 3, per_token=True).eval()
    reference = torch.nn.GRU(8, recurrent.UNITS, bidirectional=True)
    leftwards = {f"{name}_reverse": value for name, value in network.leftwards.state_dict().items()}
    reference.load_state_dict({**network.rightwards.state_dict(), **leftwards})
    sentences = [torch.randn(length, 8) for length in (5, 2, 1)]
    states, final = reference(pack_sequence(sentences))
    assert torch.allclose(network(sentences), network.output(torch.cat(unpack_sequence(states))), atol=1e-5)
    network.per_token = False
    assert torch.allclose(network(sentences), network.output(torch.cat(list(final), dim=1)), atol=1e-5)


def test_mm_comes_close_to_the_best_combination_of_simulated_members_where_voting_does_not():
    """One good member, and two poor ones whose noise is the same, so that they outvote it."""
    chance, separation = np.random.default_rng(0), np.array([3.0, 1.0, 1.0])
    covariance = 4 * np.array([[1, 0, 0], [0, 1, 0.9], [0, 0.9, 1]])
    truth = chance.random(8_000) < 0.7
    odds = np.where(truth, 1, -1)[:, None] * separation + chance.multivariate_normal([0] * 3, covariance, 8_000)
    members = np.stack([expit(-odds), expit(odds)], axis=2)
    best = 2 * odds @ np.linalg.solve(covariance, separation) + np.log(0.7 / 0.3) > 0
    mixed = Mixture.fit(members[:1_000], truth[:1_000].astype(int), seed=0).probabilities(members).argmax(1)
    accuracy = [(answers == truth)[1_000:].mean() for answers in (best, mixed, vote(members).argmax(1))]
    assert accuracy[1] > accuracy[0] - 0.01 and accuracy[2] < accuracy[0] - 0.1


def test_scores_equal_scikit_learns():
    truth, answers = np.random.default_rng(0).random((2, 200)) < 0.7
    result = scores.score(truth, answers)
    assert (result.f1, result.macro_f1) == pytest.approx(
        [f1_score(truth, answers, average=a) for a in ("binary", "macro")]
    )


def test_the_mwe_based_score_counts_only_identical_token_sets():
    examples = [Example(tuple("abcde"), (0, 1), "x", True), Example(tuple("abcde"), (3, 4), "y", True)]
    examples += [Example(tuple("fgh"), idiomatic=False)]
    found = [[(0, 1), (2, 3, 4)]] * 2 + [[(0, 2)]]
    assert scores.of_spans(examples, found) == scores.SpanScores(2, 1 / 3, 1 / 2, 2 / 5)


def test_own_splits_keep_identical_sentences_on_one_side():
    examples = [Example((str(n // 2),), (0,), "x", n % 8 < 2) for n in range(200)]
    parts = [{each.tokens for each in part} for part in vars(divide(examples, seed=1, test_share=0.2)).values()]
    assert all(parts) and sum(map(len, parts)) == 100


@pytest.mark.parametrize(("labels", "cause"), [([True, False] * 5, "Too few labels"), ([True] * 30, "One class only")])
def test_what_cannot_be_learned_from_is_refused(labels, cause):
    with pytest.raises(UserError, match=cause):
        divide([Example((str(n),), (0,), "x", label) for n, label in enumerate(labels)], seed=0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "later version"),
        ({"model": "new"}, "unknown to this version"),
        ({"model": "mice"}, "not a whole"),
    ],
)
def test_a_detector_that_cannot_be_read_says_why(change, cause):
    detector = Detector.train(registry.recipe("majority", ""), SPLITS, runtime())
    assert sorted(zipfile.ZipFile(archive_of(detector)).namelist()) == ["detector.json", "weights.safetensors"]
    detector.card.update(change)
    with pytest.raises(UserError, match=cause):
        Detector.load(archive_of(detector), runtime())
