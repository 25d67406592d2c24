from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotation.agreement import files, pairwise, pooled, summary
from annotation.agreement.ratings import LEVELS, Ratings, is_number
from annotation.evidence import Evidence, Filters
from annotation.management.lookup import find_campaign
from corpus.formats.files import InputFile, Options
from projects.commands import Command as BaseCommand
from projects.errors import UserError


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


class Command(BaseCommand):
    help = "Measure agreement in a table of judgments, or in a campaign."

    def needs_database(self, arguments: list[str]) -> bool:
        return any(len(each) > 4 and "--project".startswith(each.partition("=")[0]) for each in arguments)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="item,annotator,label, or a column per annotator")
        parser.add_argument("--level", choices=LEVELS, help="by default nominal, or the campaign's own")
        parser.add_argument("--order", type=names, default=[], help="every label, lowest first, such as low,mid,high")
        parser.add_argument("--missing", type=names, default=[], help="what stands for no answer, such as NA")
        parser.add_argument("--annotators", type=names, default=[], help="only these, such as ana,bor")
        parser.add_argument("--question", default="", help="a further question, or the column that holds its labels")
        parser.add_argument("--encoding", default="")
        parser.add_argument("--sheet", default="")
        parser.add_argument("--project", metavar="SLUG")
        parser.add_argument("--campaign", help="its name or id")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["file"]) == bool(options["project"]):
            raise UserError("Give either a FILE, or --project and --campaign.")
        ratings = self._from_file(options) if options["file"] else self._from_campaign(options)
        overall, pairs = pooled.pooled(ratings), pairwise.pairs(ratings)
        if options["json"]:
            self.print_json(summary.as_json(overall, pairs, ratings.labels))
        else:
            self.stdout.write("\n".join(summary.as_text(overall, pairs)))

    def _from_file(self, options: dict[str, Any]) -> Ratings:
        file = InputFile(options["file"], Options(encoding=options["encoding"], sheet=options["sheet"]))
        chosen = {name: options[name] for name in ("order", "missing", "annotators")}
        ratings = files.read_ratings(file, options["level"] or "nominal", column=options["question"], **chosen)
        for warning in file.warnings():
            self.warn(warning)
        return ratings

    def _from_campaign(self, options: dict[str, Any]) -> Ratings:
        if options["order"] or options["missing"] or options["annotators"]:
            raise UserError("--order, --missing and --annotators are for a FILE.")
        evidence = Evidence(find_campaign(self.project(options["project"]), options["campaign"]), options["question"])
        if options["question"] not in ("", evidence.question.name):
            known = ", ".join(each.name for each in evidence.campaign.scheme.questions)
            raise UserError(f"The campaign has no question “{options['question']}”. It has: {known}.")
        ratings = evidence.sample(Filters()).ratings
        if options["level"] == "interval" and not all(map(is_number, ratings.labels)):
            raise UserError("The interval level needs labels that are numbers.")
        return replace(ratings, level=options["level"] or ratings.level)
