"""What the sheet costs the server, on the demo and on the 29,030 Italian concordances."""

import statistics
import time
import uuid
from collections import defaultdict
from typing import Any

from benchmarks.common import DATA, client_of, command, installation

SHEETS = 4


def annotate(client: Any, address: str, durations: dict[str, list[float]]) -> None:
    def post(title: str, path: str, **body: object) -> Any:
        start = time.perf_counter()
        answer = client.post(f"{address}sheet/{path}/", body, content_type="application/json").json()
        durations[title].append(1000 * (time.perf_counter() - start))
        return answer

    for _ in range(5):
        lines = post("opening", "lines")["lines"]
    for _ in range(SHEETS):
        for line in lines:
            post(
                "a save",
                "save",
                saves=[{"id": uuid.uuid4().hex, "item": line["id"], "answers": {"reading": "literal"}}],
            )
        lines = post("the next sheet", "lines", after=lines[-1]["id"])["lines"]


def main() -> None:
    with installation():
        from annotation import campaigns, schemes
        from annotation.models import Campaign
        from corpus.models import Instance
        from idiomine import demo
        from projects.models import Project, User

        clients = [client_of(name) for name in ("ana", "bor")]
        demo.create(User.objects.get(username="ana"))
        seconds, memory = command("ingest", DATA / "instances/italian-verb-noun.jsonl", "--project", "italian")
        print(f"The Italian file imports in {seconds:.1f} s and {memory:.0f} MB")
        for project in Project.objects.all():
            campaign = Campaign(project=project, name="Timed", scheme=schemes.preset(project, "sloie"))
            campaigns.start(
                campaign, annotators=User.objects.filter(is_superuser=True), members=Instance.objects.of(project)
            )
            durations: dict[str, list[float]] = defaultdict(list)
            for client in clients:
                annotate(client, campaign.get_absolute_url(), durations)
            medians = ", ".join(f"{title} {statistics.median(each):.1f} ms" for title, each in durations.items())
            print(f"{campaign.items.count():,} items: {medians}")


if __name__ == "__main__":
    main()
