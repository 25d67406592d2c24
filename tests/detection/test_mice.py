import json

import pytest
import torch
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from detection.mice import recurrent
from detection.mice.detector import Detector
from detection.mice.encoder import Encoder
from detection.mice.examples import Example, divide, examples_in
from idiomine import demo
from projects.errors import UserError
from tests import build
from tests.processes import ENCODER

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


@pytest.fixture(scope="module")
def encoder():
    return Encoder(ENCODER, torch.device("cpu"))


def test_a_word_is_its_first_piece(encoder):
    words = ["Unquestionably", "icy", "."]
    pieces = encoder.tokenizer(words, is_split_into_words=True, return_tensors="pt")
    expected = encoder.model(**pieces).last_hidden_state[0, [pieces.word_ids().index(n) for n in range(3)]]
    assert len(pieces.word_ids()) > 5
    assert torch.allclose(encoder.encode([["Padding"] * 30, words])[1].float(), expected, atol=0.01)


def test_no_word_is_cut_from_a_long_sentence_or_lost_for_having_no_piece(encoder):
    [vectors] = encoder.encode([["\u200b", "🧊", *["unquestionably"] * 700]])
    assert vectors.shape == (702, encoder.width) and vectors.float().norm(dim=1).min() > 1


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


@pytest.mark.parametrize("device", DEVICES)
def test_mice_learns_and_reads_back_on_a_cpu(tmp_path, device):
    splits = divide(examples_in(demo.records()), seed=0, test_share=0.2)
    detector = Detector.train(splits, Encoder(ENCODER, torch.device(device)))
    predictions = detector.predict(splits.test)
    detector.record_scores("test", splits.test, predictions)
    scores = detector.card["scores"]["test"]
    assert scores["sentence"]["macro_f1"] > scores["sentence"]["majority_macro_f1"] + 0.2
    assert scores["token"]["f1"] > 0.5
    detector.save(tmp_path)
    again = Detector.load(tmp_path, torch.device("cpu")).predict(splits.test)
    assert [each.probability for each in again] == pytest.approx([each.probability for each in predictions], abs=0.01)


def test_own_splits_keep_identical_sentences_on_one_side():
    examples = [Example((str(n // 2),), (0,), "x", n % 8 < 2) for n in range(200)]
    parts = [{each.tokens for each in part} for part in vars(divide(examples, seed=1, test_share=0.2)).values()]
    assert all(parts) and sum(map(len, parts)) == 100


@pytest.mark.parametrize(("labels", "cause"), [([True, False] * 5, "Too few labels"), ([True] * 30, "One class only")])
def test_what_cannot_be_learned_from_is_refused(labels, cause):
    with pytest.raises(UserError, match=cause):
        divide([Example((str(n),), (0,), "x", label) for n, label in enumerate(labels)], seed=0)


def test_the_commands_ignore_test_rows_keep_the_order_and_need_no_database(site, write, tmp_path):
    rows = [row | {"split": "test" if n % 5 == 0 else "train", "n": n} for n, row in enumerate(build.demo_rows()[:75])]
    flipped = [row | {"label": "literal"} if row["split"] == "test" else row for row in rows]
    for name, each in [("a", rows), ("b", flipped)]:
        site.run(
            "train", write(build.as_lines(each)), "--model", "mice", "--encoder", ENCODER, "--output", tmp_path / name
        )
    assert (tmp_path / "a/weights.safetensors").read_bytes() == (tmp_path / "b/weights.safetensors").read_bytes()
    rows += [{"tokens": ["No", "span"], "label": "anything"}]
    site.run("predict", tmp_path / "a", write(build.as_lines(rows)), "--output", tmp_path / "out.jsonl")
    written = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    for row, out in zip(json.loads(json.dumps(rows)), written, strict=True):
        assert row.items() < out.items()
        assert out["predicted"] == ("idiomatic" if out["probability"] >= 0.5 else "literal")
    assert not (site.home / "postgres").exists()
