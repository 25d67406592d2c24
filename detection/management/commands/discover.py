from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.formats import jsonl
from detection.discovery import appraisal, scanning
from detection.management.base import ModelCommand
from detection.mice.detector import Detector
from projects.commands import replacing


class Command(ModelCommand):
    help = "Scan a project's texts, and write the expressions that it lacks, best first."

    def needs_database(self, arguments: list[str]) -> bool:
        return True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--detector", required=True, type=Path, metavar="DIR", help="a tagger's folder or zip")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        project, detector = self.project(options["project"]), Detector.load(options["detector"], self.runtime(options))
        sources = scanning.check(project, detector.card["model"], None)
        with replacing(options["output"]) as stream, self.progress() as progress:
            found = appraisal.discover(
                project,
                sources,
                lambda language: (
                    find
                    for _last, finds in scanning.tag(
                        [s for s in sources if language in s.languages], detector, progress
                    )
                    for find in finds
                    if find.language == language
                ),
                detector,
                progress,
            )
            about = ("language", "frequency", "variants", "features")
            rows = (
                {"expression": each.form, "score": score, **{name: getattr(each, name) for name in about}}
                for score, each in found
            )
            jsonl.write_objects(rows, stream)
        self.stderr.write(f"Wrote {len(found):,} candidates.", str)
