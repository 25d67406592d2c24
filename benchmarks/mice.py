"""MICE on mBERT, trained on COLF-VID's train rows and scored once on its test rows."""

import json
import os
import tempfile
from pathlib import Path

from sklearn.metrics import f1_score

from benchmarks.common import DATA, command

ENCODER = "google-bert/bert-base-multilingual-cased"


def main() -> None:
    source = DATA / "instances/colf-vid.jsonl"
    with tempfile.TemporaryDirectory() as name:
        folder, os.environ["IDIOMINE_HOME"] = Path(name), name
        rows = [row for row in map(json.loads, source.read_text().splitlines()) if row["split"] == "test"]
        (folder / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows if row["label"] != "vague"))
        training, memory = command(
            "train", source, "--model", "mice", "--encoder", ENCODER, "--output", folder / "mice"
        )
        predicting, _ = command("predict", folder / "mice", folder / "test.jsonl", "--output", folder / "out.jsonl")
        rows = [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]
    print(f"Trained in {training:.0f} s and {memory:.0f} MB; predicted {len(rows):,} rows in {predicting:.0f} s")
    truth = [row["label"] == "idiomatic" for row in rows]
    tokens = [own and n in row["span"] for row, own in zip(rows, truth, strict=True) for n in range(len(row["tokens"]))]
    for title, actual, predicted in [
        ("Sentences", truth, [row["predicted"] == "idiomatic" for row in rows]),
        ("Sentences, always idiomatic", truth, [True] * len(rows)),
        ("Tokens", tokens, [each == "idiomatic" for row in rows for each in row["predicted_tokens"]]),
        ("Tokens, never idiomatic", tokens, [False] * len(tokens)),
    ]:
        macro, own = f1_score(actual, predicted, average="macro"), f1_score(actual, predicted)
        print(f"{title}: macro F1 {macro:.3f}, F1 {own:.3f}")


if __name__ == "__main__":
    main()
