"""The whole agreement page, with intervals, on 60,000 and 600,000 simulated judgments."""

import json
import random
from functools import partial

from benchmarks.common import client_of, command, installation, timed

LABELS, WEIGHTS = ["idiomatic", "literal", "vague", "unsure"], [70, 26, 2, 2]
EXPRESSIONS = 1_500


def main() -> None:
    chance = random.Random(1)
    with installation() as home:
        from annotation.models import Campaign

        for judgments, people in [(60_000, 2), (60_000, 3), (600_000, 2)]:
            with (path := home / "judged.jsonl").open("w") as out:
                for _ in range(judgments // people):
                    truth, *others = chance.choices(LABELS, WEIGHTS, k=people + 1)
                    given = {f"a{n}": truth if chance.random() < 0.85 else other for n, other in enumerate(others)}
                    row = {"tokens": ["a", "b"], "span": [0], "expression": f"e {chance.randrange(EXPRESSIONS)}"}
                    out.write(json.dumps(row | {"language": "en", "judgments": given}) + "\n")
            command("ingest", path, "--project", f"j{judgments}-{people}")
            address = f"{Campaign.objects.latest('pk').get_absolute_url()}agreement/"
            print(f"{judgments:,} judgments by {people}: {timed(partial(client_of('lead').get, address))}", flush=True)


if __name__ == "__main__":
    main()
