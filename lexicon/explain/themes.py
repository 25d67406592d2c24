"""Themes: the ready taxonomy, and asking a model which of them fit."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from lexicon.explain import embedding, prompts
from lexicon.explain.backend import Backend, Prompt
from lexicon.explain.prompts import Idiom

CREDIT = "Rafatbakhsh and Ahmadi (2019)"
TAXONOMY = (
    "Action; Age; Ambition; Anger and annoyance; Anxiety and worry; Appearance; Argument and conflict; Beauty; "
    "Boastfulness and conceit; Bribery, corruption, and extortion; Caution; Certainty; Change; Chaos and disorder; "
    "Class; Clothes; Cooperation; Courage; Crime and punishment; Crisis; Critics and criticism; Danger; Death; Debt; "
    "Deception and lying; Doubt and uncertainty; Duty and responsibility; Embarrassment, shame, and humiliation; "
    "Equality; Excess and extravagance; Expense; Experience; Family; Fate and chance; Food; Fools and foolishness; "
    "Foresight and the future; Forgiveness and reconciliation; Futility; Gossip and rumor; "
    "Happiness, pleasure, and enjoyment; Haste and speed; Health and illness; Honesty; Hope and optimism; Hypocrisy; "
    "Indecision and prevarication; Intelligence and knowledge; Jealousy and envy; Justice; "
    "Language, speech, and conversation; Laziness; Love; Madness; Marriage; Misfortune and adversity; Mistakes; "
    "Money, wealth, and prosperity; Opportunity; Poverty; Power; Pregnancy; Preparation and readiness; "
    "Reputation and fame; Revenge and retribution; Secrecy; Self-interest; Strength; Success; Surprise; Thoroughness; "
    "Time; Traitors and treachery; Travel and transport; Unhappiness and disappointment; Violence; Warfare; Weakness; "
    "Weather; Work and employment; Youth"
)
RUNS = EACH_RUN = 3
MAX_TOKENS = 40


def taxonomy() -> list[str]:
    return TAXONOMY.split("; ")


def by_likeness(label: str, themes: Sequence[str]) -> list[str]:
    vectors = embedding.embed([label, *themes])
    return [themes[number] for number in (-vectors[1:] @ vectors[0]).argsort().tolist()]


def _named_in(answer: str, themes: Sequence[str]) -> list[str]:
    found = {each: re.search(rf"(?<!\w){re.escape(each)}(?!\w)", answer, re.IGNORECASE) for each in themes}
    return [theme for _start, theme in sorted((match.start(), theme) for theme, match in found.items() if match)]


def induce(backend: Backend, idioms: Sequence[Idiom], themes: Sequence[str]) -> list[str]:
    """One for each idiom. As in the paper, an answer outside the list stands as a theme of its own."""
    answers = backend.complete([Prompt(prompts.choose_themes(each, themes, 1)) for each in idioms], MAX_TOKENS)
    return [next(iter(_named_in(answer, themes)), answer) for answer in answers]


def tag(backend: Backend, idioms: Sequence[Idiom], themes: Sequence[str]) -> list[list[str]]:
    """Asks three times with the list shuffled. The themes that come up most often are first."""
    votes: list[Counter[str]] = [Counter() for _ in idioms]
    for run in range(RUNS):
        shuffled = random.Random(run).sample(themes, len(themes))
        answers = backend.complete(
            [Prompt(prompts.choose_themes(each, shuffled, EACH_RUN)) for each in idioms], MAX_TOKENS
        )
        for own, answer in zip(votes, answers, strict=True):
            own.update(_named_in(answer, themes)[:EACH_RUN] or (by_likeness(answer, themes)[:1] if answer else []))
    return [[theme for theme, _count in own.most_common()] for own in votes]
