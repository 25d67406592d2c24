"""The CLIX paper's ways of getting an explanation from a model, and one that starts from the reviewed definition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexicon.explain import prompts, themes
from lexicon.explain.backend import Backend, Prompt
from lexicon.explain.flags import flags_of
from lexicon.explain.prompts import Idiom
from lexicon.explain.shots import Demonstrations

ROUTES = {
    "grounded": "From the reviewed definition and examples; without one, as the pipeline",
    "pipeline": "Explain in the idiom's language, then translate",
    "direct": "Explain directly in the target language",
}
SELECTIONS = {"random": "At random", "theme": "By the entry's theme", "induced": "By a theme that the model chooses"}
MAX_SHOTS = 10
MAX_TOKENS = {0: 300, 1: 80, 2: 140}
"""By the limit on sentences."""


@dataclass(frozen=True)
class Settings:
    language: str
    route: str = "grounded"
    shots: int = 0
    selection: str = "random"
    sentence: bool = False
    theme: bool = False
    length: int = 1
    """The most sentences, or 0 for no limit."""
    seed: int = 0


@dataclass(frozen=True)
class Result:
    text: str
    route: str
    prompts: tuple[str, ...]
    flags: tuple[str, ...]
    first_step: str = ""
    """The pipeline's explanation before it was translated."""


class Explainer:
    def __init__(
        self,
        backend: Backend,
        settings: Settings,
        solved: Sequence[Idiom] = (),
        taxonomy: Sequence[str] = (),
        translator: Backend | None = None,
    ) -> None:
        self.backend, self.translator, self.settings = backend, translator or backend, settings
        self._taxonomy = taxonomy or themes.taxonomy()
        languages = {settings.language, *(each.language for each in solved)}
        self._solved = {language: Demonstrations(solved, language) for language in languages}

    def route_of(self, idiom: Idiom) -> str:
        route = "pipeline" if self.settings.route == "grounded" and not idiom.definition else self.settings.route
        return "direct" if route == "pipeline" and idiom.language == self.settings.language else route

    def _shots(self, idiom: Idiom, language: str, theme: str) -> list[Idiom]:
        solved, own = self._solved.get(language), self.settings
        return solved.draw(idiom, own.shots, theme, own.seed) if solved and own.shots else []

    def _first_prompt(self, idiom: Idiom, theme: str) -> Prompt:
        own, route, wording = self.settings, self.route_of(idiom), prompts.wording_for(self.backend)
        language = idiom.language if route == "pipeline" else own.language

        def request(each: Idiom) -> str:
            if route == "grounded":
                return wording.ground(each, language, own.length)
            return wording.explain(
                each, language, prompts.context_of(each, sentence=own.sentence, theme=own.theme), own.length
            )

        return Prompt(
            request(idiom),
            tuple((request(each), each.answer(language)) for each in self._shots(idiom, language, theme)),
        )

    def _second_prompt(self, idiom: Idiom, theme: str, text: str) -> Prompt:
        language, ask = self.settings.language, prompts.wording_for(self.translator).translate
        shots = [each for each in self._shots(idiom, language, theme) if each.definition]
        return Prompt(
            ask(text, idiom.language, language),
            tuple((ask(e.definition, e.language, language), e.answer(language)) for e in shots),
        )

    def _themes(self, idioms: Sequence[Idiom]) -> list[str]:
        """For choosing shots. The model is not shown the definition when it induces one."""
        if self.settings.shots and self.settings.selection == "induced":
            return themes.induce(self.translator, [replace(each, definition="") for each in idioms], self._taxonomy)
        return [each.themes[0] if each.themes and self.settings.selection == "theme" else "" for each in idioms]

    def explain(self, idioms: Sequence[Idiom]) -> list[Result]:
        limit, topics = MAX_TOKENS[self.settings.length], self._themes(idioms)
        first = list(map(self._first_prompt, idioms, topics))
        answers = self.backend.complete(first, limit)
        second = {
            number: self._second_prompt(each, topics[number], answers[number])
            for number, each in enumerate(idioms)
            if self.route_of(each) == "pipeline" and answers[number]
        }
        translations = dict(zip(second, self.translator.complete(list(second.values()), limit * 3 // 2), strict=True))
        results = []
        for number, each in enumerate(idioms):
            text, asked = translations.get(number, answers[number]), filter(None, [first[number], second.get(number)])
            flags, step = flags_of(text, each.form, self.settings.language), answers[number] * (number in second)
            results.append(Result(text, self.route_of(each), tuple(map(str, asked)), tuple(flags), step))
        return results
