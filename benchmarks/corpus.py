"""Import, search and candidates on 1 and 10 million tokens of CoNLL-U."""

from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.common import DATA, client_of, command, installation, timed

PAGES = {
    "first page of a rare lemma": ("search", '[lemma="ghiaccio"]'),
    "first page of a common lemma": ("search", '[lemma="fare"]'),
    "first page of typed words": ("search", "fare parte"),
    "all verb + noun candidates": ("candidates", '[upos="VERB"] [upos="NOUN"]'),
}


def write_corpus(path: Path, tokens: int) -> int:
    """The Italian treebanks over and over. Each round respells the lemmas that occur once, so the vocabulary grows."""
    lines = [line.split("\t") for each in sorted(DATA.glob("conllu/it_*")) for line in each.read_text().splitlines()]
    lemmas, written = Counter(cells[2] for cells in lines if cells[0].isdigit()), 0
    with path.open("w", encoding="utf-8") as out:
        for turn in count():
            for cells in lines:
                if cells[0].isdigit():
                    written += 1
                    if turn and lemmas[cells[2]] == 1:
                        cells = [cells[0], f"{cells[1]}{turn}", f"{cells[2]}{turn}", *cells[3:]]
                out.write("\t".join(cells) + "\n")
                if cells == [""] and written >= tokens:
                    return written
    return written


def main() -> None:
    with installation() as home:
        client = client_of("lead")
        for millions in (1, 10):
            tokens = write_corpus(path := home / "corpus.conllu", millions * 10**6)
            seconds, memory = command("ingest", path, "--project", f"m{millions}", "--language", "it")
            print(
                f"{tokens:,} tokens: import {seconds:.1f} s, {tokens / seconds:,.0f} tokens a second, {memory:.0f} MB"
            )
            for title, (page, query) in PAGES.items():
                print(f"  {title}: {timed(partial(client.get, f'/p/m{millions}/{page}/', {'q': query}))}", flush=True)


if __name__ == "__main__":
    main()
