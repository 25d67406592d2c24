from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings

from corpus.keys import tidy
from lexicon.article import MAX_HEADWORD, MAX_TEXT
from lexicon.explain import backend, flags, prompts
from lexicon.explain.strategies import ROUTES, Explainer, Settings
from projects.commands import Command as BaseCommand
from projects.errors import UserError
from projects.languages import language_code


class Command(BaseCommand):
    help = "Have a model explain an idiom in another language."

    def needs_database(self, arguments: list[str]) -> bool:
        return False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("expression", metavar="EXPRESSION")
        parser.add_argument("--to", required=True, metavar="xx")
        parser.add_argument("--language", default="en", metavar="xx", help="the idiom's own; by default en")
        parser.add_argument("--model", help="a Hugging Face name, a folder, or SERVER:MODEL")
        parser.add_argument("--translator", metavar="MODEL", help="for the pipeline's second step")
        parser.add_argument("--strategy", default=Settings.route, choices=ROUTES)
        parser.add_argument("--definition", default="", help="for the grounded strategy")
        parser.add_argument("--sentence", default="", help="one in which the idiom occurs")
        parser.add_argument("--theme", default="")
        parser.add_argument("--length", type=int, default=1, choices=prompts.LENGTHS, help="sentences; 0 for any")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        form, target = tidy(options["expression"]), language_code(options["to"])
        if not form or not target:
            raise UserError("Give an expression, and a language after --to.")
        sentence, theme, definition = (tidy(options[name]) for name in ("sentence", "theme", "definition"))
        if max(len(form), len(theme)) > MAX_HEADWORD or max(len(sentence), len(definition)) > MAX_TEXT:
            raise UserError(f"An expression or theme can have {MAX_HEADWORD} characters, and a text {MAX_TEXT:,}.")
        idiom = prompts.Idiom(
            form, language_code(options["language"]), definition, (sentence,) * bool(sentence), (theme,) * bool(theme)
        )
        own = Settings(
            target, options["strategy"], sentence=bool(sentence), theme=bool(theme), length=options["length"]
        )
        name = options["model"] or settings.IDIOMINE_GENERATORS[0]
        model, translator = (
            backend.connect(each, settings.IDIOMINE_SERVERS) for each in (name, options["translator"] or name)
        )
        [result] = Explainer(model, own, translator=translator).explain([idiom])
        for flag in result.flags:
            self.warn(f"Flagged: {flags.TITLES[flag].lower()}.")
        if options["json"]:
            return self.print_json(
                {
                    "expression": form,
                    "explanation": result.text,
                    "model": name,
                    "model_written": True,
                    "settings": asdict(own),
                    **asdict(result),
                }
            )
        self.warn(f"Written by {name}, and not checked by anyone.")
        self.stdout.write(result.text)
