from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from annotation.agreement.tables import Table
from corpus.formats.files import InputFile, Options
from corpus.formats.registry import format_of
from detection.management.base import ENCODER_HELP, LearningCommand, check_folder, write_files
from detection.mice import registry
from detection.mice.encoders import names
from detection.mice.examples import Example, sample
from detection.mice.experiments import monolingual, parseme
from detection.mice.experiments.bench import Bench
from detection.mice.experiments.output import Output, files_of
from projects.errors import UserError

Experiment = Callable[[Bench], Iterator[Output]]
MONOLINGUAL: dict[str, Experiment] = {
    "seen": monolingual.seen,
    "unseen": monolingual.unseen,
    "left-out": monolingual.left_out,
    "size": monolingual.size,
    "balance": monolingual.balance,
}
EXPERIMENTS = MONOLINGUAL | {"cross-lingual": parseme.cross_lingual, "tagging": parseme.tagging}


class Command(LearningCommand):
    help = "Run the MICE paper's evaluations. cupt files are PARSEME corpora, a language to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=[*EXPERIMENTS, "all"], help="“all” is the paper's, without tagging")
        super().add_arguments(parser)
        parser.add_argument("--output", type=Path, default=Path("results"), metavar="DIR", help="by default, results")
        parser.add_argument("--model", action="append", default=[], choices=registry.MODELS, help="can be repeated")
        parser.add_argument("--encoder", action="append", default=[], help=f"{ENCODER_HELP}; can be repeated")
        parser.add_argument("--sample", type=int, metavar="N", help="a seeded sample of the main dataset")

    def _read(self, options: dict[str, Any]) -> tuple[list[Example], dict[str, Sequence[Example]]]:
        main: list[Path] = []
        languages: dict[str, list[Path]] = defaultdict(list)
        for path in options["files"]:
            is_cupt = format_of(InputFile(path, Options(encoding=options["encoding"]))).name == "cupt"
            (languages[path.resolve().parent.name] if is_cupt else main).append(path)
        # As in the paper, only verbal idioms count.
        idioms = options | {"categories": options["categories"] or "VID"}
        examples = [each for each in self.examples(main, options) if each.span or options["name"] == "tagging"]
        return examples, {name: self.examples(paths, idioms) for name, paths in languages.items()}

    def handle(self, *args: Any, **options: Any) -> None:
        check_folder(options["output"])
        if options["sample"] is not None and options["sample"] < 1:
            raise UserError("--sample must be at least 1.")
        examples, corpora = self._read(options)
        name, encoders = options["name"], options["encoder"] or [names.DEFAULT]
        possible = [*(MONOLINGUAL if examples else []), *(["cross-lingual"] if corpora else [])]
        if not possible or name not in (*possible, "all", "tagging"):
            raise UserError(f"“{name}” needs {'cupt files' if name == 'cross-lingual' else 'labelled instances'}.")
        examples, tables = sample(examples, options["sample"], options["seed"]), {}
        with self.progress() as progress:
            bench = Bench(
                examples, corpora, encoders, self.runtime(options), options["model"], options["seed"], progress
            )
            for output in (each for own in (possible if name == "all" else [name]) for each in EXPERIMENTS[own](bench)):
                write_files(options["output"], files_of(output))
                if isinstance(output, Table):
                    tables[output.name] = [dict(zip(output.header, row, strict=True)) for row in output.rows]
                    if not options["json"]:
                        self.stdout.write(f"{output.title}\n\n{output.markdown()}\n")
        if options["json"]:
            self.print_json(tables)
