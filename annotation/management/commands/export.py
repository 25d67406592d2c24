from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation import datasets
from annotation.management.lookup import find_campaign
from projects.commands import Command as BaseCommand
from projects.commands import replacing


class Command(BaseCommand):
    help = "Write a project's decided instances, or its raw judgments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--format", required=True, choices=[*datasets.FORMATS, *datasets.JUDGMENT_FORMATS])
        parser.add_argument("--output", required=True, type=Path, metavar="FILE")
        parser.add_argument("--campaign", help="only this campaign, by name or id")
        parser.add_argument("--unclear", action="store_true", help="keep what was settled as vague or don't know")
        parser.add_argument("--model-labels", action="store_true", help="keep, marked, what was accepted from a model")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project, name = self.project(options["project"]), options["format"]
        campaign = find_campaign(project, options["campaign"]) if options["campaign"] else None
        scope = datasets.Scope(project, campaign, options["unclear"], options["model_labels"])
        with replacing(options["output"]) as stream:
            datasets.export(scope, name, stream)
        summary: dict[str, Any] = {"output": str(options["output"])}
        if form := datasets.FORMATS.get(name):
            tally = datasets.tally(scope.fitted_to(form), scope.meanings(form))
            summary |= {"instances": tally.kept, "by_model": tally.by_model, "left_out": tally.left_out}
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in tally.left_out.items())
            marked = f", {tally.by_model:,} of them marked as a model's" if tally.by_model else ""
            self.stderr.write(f"Wrote {tally.kept:,} instances{marked}. Left out: {reasons or 'none'}.", str)
        if options["json"]:
            self.print_json(summary)
