"""The CLIX paper's strategies on a seeded sample of EPIE's test idioms.

Name a model to have it explain. The default model always translates.
"""

import json
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from benchmarks.common import DATA, KEPT
from lexicon.explain import backend, embedding, overlap, prompts, tuning
from lexicon.explain.backend import Backend, Prompt
from lexicon.explain.prompts import Idiom
from lexicon.explain.strategies import Explainer, Settings

SAMPLE = 48
LANGUAGES = ("es", "de")
TUNED = "google-t5/t5-small"


class Remembering:
    """The pipeline's first step is the same for both languages."""

    def __init__(self, name: str) -> None:
        self.name, self.batch, self._model = name, 1, backend.connect(name, backend.servers_in())
        self.chats = self._model.chats
        self._answers: dict[Prompt, str] = {}

    def complete(self, prompts: Sequence[Prompt], max_tokens: int) -> list[str]:
        new = [each for each in prompts if each not in self._answers]
        self._answers.update(zip(new, self._model.complete(new, max_tokens), strict=True))
        return [self._answers[each] for each in prompts]


def main() -> None:
    rows = [json.loads(line) for line in (DATA / "explanations/epie.jsonl").read_text().splitlines()]
    train, dev, test = (
        [Idiom(row["expression"], "en", row["explanation"], (row["example"],)) for row in rows if row["split"] == split]
        for split in ("train", "dev", "test")
    )
    test = random.Random(0).sample(test, SAMPLE)
    gold, blind = [each.definition for each in test], [replace(each, definition="") for each in test]
    translator = Remembering(backend.DEFAULT_MODEL)
    model = Remembering(sys.argv[1]) if sys.argv[1:] else translator

    def report(title: str, texts: Sequence[Sequence[str]], english: Sequence[str] = (), flagged: int = 0) -> None:
        line = ", ".join(
            f"{code} {mean(embedding.sim(own, gold)):.1f}" for code, own in zip(LANGUAGES, texts, strict=True)
        )
        if any(english):
            line += f"; in English, Sim {mean(embedding.sim(english, gold)):.1f}"
            line += f", BLEU {overlap.bleu(english, gold, 'en'):.1f}"
            line += f", ROUGE-L {mean(map(overlap.rouge_l, english, gold)):.1f}"
        print(f"{title}: Sim {line}; {flagged} of {2 * SAMPLE} flagged", flush=True)

    def run(title: str, explainer: Backend, idioms: Sequence[Idiom], **settings: object) -> None:
        results = [
            Explainer(explainer, Settings(code, **settings), train, translator=translator).explain(idioms)
            for code in LANGUAGES
        ]
        flagged = sum(bool(each.flags) for own in results for each in own)
        report(
            title, [[each.text for each in own] for own in results], [each.first_step for each in results[0]], flagged
        )

    run("direct, zero-shot", model, blind, route="direct")
    run("pipeline, zero-shot", model, blind, route="pipeline")
    run("pipeline, 5 shots", model, blind, route="pipeline", shots=5)
    run("pipeline, with the sentence", model, blind, route="pipeline", sentence=True)
    if model is not translator:
        return
    report("echoing the idiom", [[each.form for each in test]] * 2)
    report(
        "only translating it",
        [
            translator.complete([Prompt(prompts.Terse().translate(e.form, "en", code)) for e in test], 40)
            for code in LANGUAGES
        ],
    )
    pairs = [[(Prompt(prompts.Terse().explain(each, "en")), each.definition) for each in part] for part in (train, dev)]
    print(f"{TUNED} was tuned for {len(tuning.tune(TUNED, *pairs, KEPT / 't5')) - 1} epochs")
    run("fine-tuned T5 pipeline", Remembering(str(KEPT / "t5")), blind, route="pipeline")
    run("grounded, which sees the gold definition", model, test, route="grounded")


if __name__ == "__main__":
    main()
