"""Search and an entry's page in a lexicon of 50,000 entries."""

import json
from functools import partial
from itertools import count, islice

from benchmarks.common import DATA, client_of, command, installation, timed

SIZE = 50_000
SEARCHES = ("b", "the", "broke ice", "secret", "danger")


def main() -> None:
    """IdiomKB over and over, each copy with a word of its own. MAGPIE's lines are the evidence."""
    rows = json.loads((DATA / "explanations/idiomkb-en.json").read_text())
    copies = (
        row
        | {
            "id": f"{turn}-{row['id']}",
            "idiom": f"{row['idiom']} {'x' * turn}",
            "status": "published",
            "theme": "Danger",
        }
        for turn in count()
        for row in rows
    )
    with installation() as home:
        from django.db import connection
        from django.db.models import Count

        from lexicon.models import Entry, Lexicon

        (home / "lexicon.json").write_text(json.dumps(list(islice(copies, SIZE))))
        command("ingest", DATA / "instances/magpie.jsonl", "--project", "p", "--language", "en")
        seconds, memory = command("lexicon", "import", home / "lexicon.json", "--project", "p")
        print(f"{Entry.objects.count():,} entries import in {seconds:.0f} s and {memory:.0f} MB")
        Lexicon.objects.update(public=True)
        connection.cursor().execute("VACUUM")  # as autovacuum does within a minute
        client, entry = (
            client_of("lead"),
            Entry.objects.annotate(lines=Count("links__expression__instances")).latest("lines"),
        )
        for typed in SEARCHES:
            request = partial(client.get, "/p/p/lexicon/", {"q": typed}, headers={"HX-Target": "entries"})
            print(f"search for “{typed}”: {timed(request)}")
        pages = {
            f"the entry with most lines ({entry.lines})": entry.get_absolute_url(),
            "its public page": f"/dictionary/p/entry/{entry.uid}/",
            "the public A-Z at S": "/dictionary/p/?letter=S",
            "the members' list": "/p/p/lexicon/",
        }
        for title, address in pages.items():
            print(f"{title}: {timed(partial(client.get, address))}")


if __name__ == "__main__":
    main()
