"""Trains and scores several detectors on the same data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from detection.mice import registry
from detection.mice.examples import Example, Splits
from detection.mice.model import Model, Prediction, Recipe
from detection.mice.models.ensembles import Vote
from detection.mice.vectors import Runtime
from projects.progress import Progress, silent, within

PAPER = ("majority", "expression-majority", "svm", "mumuls", "mice", "vote", "mm", "mice-span")


def title(recipe: Recipe) -> str:
    return registry.title(recipe) + (" †" if registry.is_told(recipe) else "")


@dataclass(frozen=True)
class Bench:
    examples: Sequence[Example]
    """The main dataset."""
    parseme: dict[str, Sequence[Example]]
    """By language."""
    encoders: Sequence[str]
    runtime: Runtime
    models: Sequence[str] = ()
    """Those that were asked for. Each experiment has its own default."""
    seed: int = 0
    progress: Progress = silent

    def recipes(self, default: Sequence[str], *, tokens: bool = False) -> list[Recipe]:
        """Each model on each encoder. As in the paper, an ensemble's members are MICE on each of several encoders."""
        members = tuple(f"mice:{name}" for name in self.encoders) if len(self.encoders) > 1 else ()
        recipes = [
            registry.recipe(model, name, self.seed, members if registry.MODELS[model].combines else (), tokens=tokens)
            for model in self.models or default
            for name in self.encoders
        ]
        return list(dict.fromkeys(recipes))

    def train(self, recipes: Sequence[Recipe], splits: Splits) -> dict[Recipe, Model]:
        """A member that also stands alone is trained once."""
        trained: dict[Recipe, Model] = {}
        splits = replace(splits, test=())
        for recipe in dict.fromkeys(each for own in recipes for each in (*own.members, own)):
            trained[recipe] = model = registry.build(recipe, self.runtime)
            progress = within(self.progress, 0, 100, 100, registry.title(recipe))
            if isinstance(model, Vote):
                model.adopt([trained[each] for each in recipe.members], splits.dev, progress)
            else:
                model.fit(splits, progress)
        return {recipe: trained[recipe] for recipe in recipes}

    def run(self, recipes: Sequence[Recipe], splits: Splits) -> dict[Recipe, list[Prediction]]:
        return {
            recipe: each.predict(splits.test, self.progress) for recipe, each in self.train(recipes, splits).items()
        }
