"""Pre-annotation beside a plain transformers loop; retraining; and a whole round of active learning."""

import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.common import KEPT, command, examples_of, installation, kept_runtime
from detection.mice import registry, scores
from detection.mice.detector import Detector
from detection.mice.encoders import loading, names
from detection.mice.examples import Example, Splits, divide
from detection.mice.vectors import Runtime, Vectors

RECIPE = registry.recipe("mice-span", names.DEFAULT)


@contextmanager
def stopwatch(title: str) -> Iterator[list[float]]:
    start, seconds = time.perf_counter(), list[float]()
    yield seconds
    seconds.append(time.perf_counter() - start)
    print(f"{title}: {seconds[0]:.2f} s", flush=True)


def plain_loop(examples: Sequence[Example]) -> float:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer, model = AutoTokenizer.from_pretrained(names.DEFAULT), AutoModel.from_pretrained(names.DEFAULT).to(device)
    with stopwatch(f"a plain loop on {len(examples)} sentences ({device})") as seconds, torch.no_grad():
        for start in range(0, len(examples), 32):
            words = [list(each.tokens) for each in examples[start : start + 32]]
            batch = tokenizer(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
            model(**batch.to(device)).last_hidden_state.cpu()
    return seconds[0]


def throughput() -> None:
    """Both with the encoder loaded, and ours with an empty cache."""
    splits = divide(examples_of("colf-vid"), 0)
    detector, timed = Detector.train(RECIPE, splits, kept_runtime()), splits.test
    detector.model.vectors = Vectors(names.DEFAULT, Runtime())
    loading.frozen(names.DEFAULT, middle=True)
    with stopwatch("pre-annotation of the same") as seconds:
        detector.predict(timed)
    print(f"{len(timed) / seconds[0]:.1f} sentences a second, {plain_loop(timed) / seconds[0]:.1f} times as fast")


def precision() -> None:
    """What the quick path loses, against training and predicting in fp32."""
    splits = divide(examples_of("colf-vid"), 0)
    for name in ("", "fp32"):
        predictions = Detector.train(RECIPE, replace(splits, dev=()), replace(kept_runtime(), precision=name)).predict(
            splits.test
        )
        print(
            f"{name or 'quickest'}: macro F1 {scores.of_sentences(splits.test, predictions).macro_f1:.4f}", flush=True
        )


def retraining() -> None:
    examples = examples_of("colf-vid")[:5_000]
    Vectors(names.DEFAULT, kept_runtime()).spans(examples)
    with stopwatch("retraining on 5,000 cached instances"):
        Detector.train(RECIPE, Splits(examples, ()), kept_runtime())


def rounds() -> None:
    """The Italian set and as much of COLF-VID as leaves 30,000 open items after 1,000 labels."""
    examples = [*examples_of("italian-verb-noun"), *examples_of("colf-vid")][:31_000]
    Vectors(names.DEFAULT, kept_runtime()).spans(examples)
    with installation() as home:
        from annotation import campaigns, judging, queue, schemes
        from annotation.models import Campaign
        from corpus.formats import jsonl
        from corpus.models import Instance
        from detection.learning import control
        from detection.learning.rounds import run_round
        from detection.mice.active.strategies import DEFAULT
        from projects.models import Project, User
        from projects.progress import silent

        with (home / "open.jsonl").open("wb") as stream:
            jsonl.write_objects(
                (
                    {"id": n, "tokens": e.tokens, "span": e.span, "expression": e.expression}
                    for n, e in enumerate(examples)
                ),
                stream,
            )
        command("ingest", home / "open.jsonl", "--project", "p")
        (home / "cache/vectors.sqlite").symlink_to(KEPT / "cache/vectors.sqlite")
        project, people = Project.objects.get(), [User.objects.create(username="ana")]
        campaign = Campaign(project=project, name="Timed", overlap=1, scheme=schemes.preset(project, "sloie"))
        campaigns.start(campaign, annotators=people, members=Instance.objects.all())
        control.turn_on(campaign, strategy=DEFAULT, encoder=names.DEFAULT, every=20, random_share=10, control_share=0)
        for labels in range(0, 1_001, 250):
            with stopwatch(f"a round with {labels} labels and {len(examples) - labels:,} open items"):
                run_round(campaign.learner, silent)
            for _ in range(25):
                annotator = campaign.annotators.get()
                truth = {p.item_id: examples[int(p.item.instance.key)].idiomatic for p in queue.next_places(annotator)}
                saves = [
                    judging.Save(uuid.uuid4(), pk, answers={"reading": "idiomatic" if own else "literal"})
                    for pk, own in truth.items()
                ]
                judging.save(annotator, saves)


if __name__ == "__main__":
    parts = (throughput, precision, retraining, rounds)
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part()
