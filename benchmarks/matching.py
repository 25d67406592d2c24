"""How many known instances `match` finds from dictionary forms alone, given only the sentences."""

import json
from collections import defaultdict

from benchmarks.common import DATA, command, installation


def main() -> None:
    with installation() as home:
        for name in ("colf-vid", "magpie"):
            rows = [json.loads(line) for line in (DATA / f"instances/{name}.jsonl").read_text().splitlines()]
            sentences, forms = {tuple(row["tokens"]) for row in rows}, {row["expression"] for row in rows}
            (home / "plain.jsonl").write_text(
                "".join(json.dumps({"tokens": each}) + "\n" for each in sorted(sentences))
            )
            (home / "list.txt").write_text("\n".join(sorted(forms)))
            command("ingest", home / "plain.jsonl", "--project", name, "--language", rows[0]["language"])
            for gap in ([], ["--max-gap", 3]):
                seconds, _ = command(
                    "match", home / "list.txt", "--project", name, "--output", home / "found.jsonl", *gap
                )
                found = defaultdict(list)
                for row in map(json.loads, (home / "found.jsonl").read_text().splitlines()):
                    found[tuple(row["tokens"]), row["expression"]].append(row["span"])
                known = {(tuple(row["tokens"]), row["expression"]) for row in rows}
                extra = sum(len(spans) - (key in known) for key, spans in found.items())
                print(f"{name} {gap}: {len(forms):,} forms in {seconds:.1f} s, {extra:,} extra hits")
                for title, part in [("all", rows), ("test", [row for row in rows if row["split"] == "test"])]:
                    spans = [(row["span"], found.get((tuple(row["tokens"]), row["expression"]))) for row in part]
                    exact = [span in own for span, own in spans if own]
                    shares = f"found {len(exact) / len(part):.2%}, exact span {sum(exact) / len(exact):.2%}"
                    print(f"  {title} {len(part):,} rows: {shares}")


if __name__ == "__main__":
    main()
