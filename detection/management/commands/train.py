from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.formats.files import InputFile, Options
from corpus.formats.registry import read_records
from detection.mice.examples import Example, divide, examples_in
from projects.commands import Command as BaseCommand
from projects.errors import UserError


class Command(BaseCommand):
    help = "Train a detector on the train rows, choosing the epoch on the dev rows. Test rows are not used."

    def needs_database(self, arguments: list[str]) -> bool:
        return False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--output", required=True, type=Path, metavar="DIR")
        parser.add_argument("--model", default="mice", choices=["mice"])
        parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base", help="a Hugging Face name, or a folder")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--labels", default="", help="the files' own spellings, such as 'fig=idiomatic'")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        output: Path = options["output"]
        if any(path.is_file() for path in (output, *output.parents)):
            raise UserError(f"{output} cannot be a folder, because a file is in its way.")
        if not 0 <= options["seed"] < 2**32:
            raise UserError("The seed must be between 0 and 4,294,967,295.")
        examples: list[Example] = []
        for path in options["files"]:
            file = InputFile(path, Options(labels=options["labels"]))
            examples += (example for example in examples_in(read_records(file)) if example.split != "test")
            for warning in file.warnings():
                self.warn(warning)
        splits = divide(examples, options["seed"])

        from detection.mice.detector import Detector  # loading torch takes seconds, so mistakes are caught first
        from detection.mice.encoder import Encoder

        name = str(Path(options["encoder"]).resolve()) if Path(options["encoder"]).is_dir() else options["encoder"]
        with self.progress() as progress:
            detector = Detector.train(splits, Encoder(name), options["seed"], progress)
        detector.save(output)
        if options["json"]:
            return self.print_json(detector.card)
        self.stdout.write(f"Trained on {len(splits.train):,} instances, and saved in {output}.")
        if dev := detector.card["scores"].get("dev"):
            figures = "macro F1 {macro_f1:.3f} (majority baseline {majority_macro_f1:.3f})".format(**dev["sentence"])
            self.stdout.write(f"On the {len(splits.dev):,} dev instances, which chose the epoch: {figures}.")
