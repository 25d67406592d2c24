"""The kinds of detector. Their modules are imported on use, since most need torch."""

from dataclasses import dataclass
from pkgutil import resolve_name

from detection.mice.encoders import names
from detection.mice.model import Model, Recipe
from detection.mice.vectors import Runtime
from projects.errors import UserError


@dataclass(frozen=True)
class Kind:
    source: str
    about: str
    encodes: bool = False
    told: bool = False
    """It is told where the expression is, or which one it is."""
    quick: bool = False
    """It needs no dev rows, and trains quickly enough to be cross-validated."""
    finds: bool = False
    """It marks idioms in plain text, and learns from sentences without any too."""
    combines: bool = False


DEFAULT = "mice-span"
MODELS = {
    "mice-span": Kind("span:Span", "Is told the span; trains in seconds", encodes=True, told=True, quick=True),
    "mice-tuned": Kind("tuned:Tuned", "Also fine-tunes the encoder; slow without a GPU", encodes=True, told=True),
    "mice": Kind("paper:Mice", "As in the paper: a GRU over the whole sentence", encodes=True),
    "tagger": Kind("tagger:Tagger", "Marks idioms in plain text, for discovery", encodes=True, finds=True),
    "vote": Kind("ensembles:Vote", "Several detectors, by majority vote", combines=True),
    "mm": Kind("ensembles:Bayesian", "Several detectors, by the Bayesian MM model", combines=True),
    "majority": Kind("majority:Majority", "Baseline: always the commoner label", quick=True),
    "expression-majority": Kind(
        "majority:ExpressionMajority", "Baseline: each expression's commoner label", told=True, quick=True
    ),
    "svm": Kind("svm:Svm", "Baseline: a linear SVM over tf-idf", quick=True),
    "mumuls": Kind("mumuls:Mumuls", "Baseline: a GRU over forms, lemmas and tags"),
    "lexicon": Kind("lookup:Lookup", "Baseline: marks every match of a known idiom", quick=True, finds=True),
}
DEFAULT_MEMBERS = ("mice-span", "mice", "svm")


def recipe(model: str, encoder: str, seed: int = 0, members: tuple[str, ...] = (), *, tokens: bool = True) -> Recipe:
    """A member is `MODEL` or `MODEL:ENCODER`."""
    if model not in MODELS:
        raise UserError(f"There is no model “{model}”. Choose from: {', '.join(MODELS)}.")
    if not 0 <= seed < 2**32:
        raise UserError("The seed must be between 0 and 4,294,967,295.")
    if not MODELS[model].combines:
        if members:
            raise UserError("Only the ensembles, vote and mm, have members.")
        return Recipe(model, names.resolve(encoder) if MODELS[model].encodes else "", seed, tokens=tokens)
    pairs = [each.split(":", 1) if ":" in each else [each, encoder] for each in members or DEFAULT_MEMBERS]
    if len(pairs) < 2 or any(name in MODELS and (MODELS[name].combines or MODELS[name].finds) for name, _ in pairs):
        raise UserError("An ensemble needs at least two members, and none can be a tagger or another ensemble.")
    return Recipe(model, "", seed, tuple(recipe(name, own, seed, tokens=tokens) for name, own in pairs), tokens)


def title(own: Recipe) -> str:
    return f"{own.model} ({names.short(own.encoder)})" if own.encoder else own.model


def is_told(own: Recipe) -> bool:
    return MODELS[own.model].told or any(map(is_told, own.members))


def encoders_in(own: Recipe) -> set[str]:
    return {own.encoder, *(name for member in own.members for name in encoders_in(member))} - {""}


def build(own: Recipe, runtime: Runtime) -> Model:
    model: Model = resolve_name(f"detection.mice.models.{MODELS[own.model].source}")(own, runtime)
    return model
