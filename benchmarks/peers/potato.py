import json
import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers.common import JUDGMENTS, judgment_cost, listening, session, texts
from tests.processes import free_port

SETTINGS = {
    "annotation_task_name": "Timed",
    "task_dir": ".",
    "host": "127.0.0.1",
    "data_files": ["lines.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "output_annotation_dir": "output",
    "max_annotations_per_item": 2,
    "user_config": {"allow_all_users": True},
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "reading", "description": "Reading", "labels": ["idiomatic", "literal"]}
    ],
}


def annotator(url: str, name: str) -> Callable[[], None]:
    client = session()
    client.post(f"{url}/register", data={"email": name, "pass": "a long phrase 7"})

    def next_line() -> str:
        return re.findall(r'name="instance_id"[^>]* value="(\d+)"', client.get(f"{url}/annotate").text)[0]

    def judge() -> None:
        nonlocal line
        client.post(
            f"{url}/updateinstance", json={"instance_id": line, "annotations": {"reading:::idiomatic": "idiomatic"}}
        )
        client.post(f"{url}/annotate", json={"action": "next_instance", "instance_id": line})
        line = next_line()

    line = next_line()
    return judge


def measure(environment: Path, folder: Path) -> dict[str, float]:
    port = free_port()
    (folder / "lines.jsonl").write_text("".join(json.dumps(row) + "\n" for row in texts()))
    (folder / "config.yaml").write_text(json.dumps(SETTINGS))
    with listening([environment / "bin/potato", "start", "config.yaml", "-p", port], port, folder) as server:
        figure = judgment_cost([annotator(f"http://127.0.0.1:{port}", name) for name in ("ana", "bor")], server)
    states = [json.loads(path.read_text()) for path in folder.glob("output/*/user_state.json")]
    assert sum(len(each["instance_id_to_label_to_value"]) for each in states) >= JUDGMENTS
    return {"a judgment and the next line, CPU ms": figure}
