from argparse import ArgumentParser
from collections import defaultdict
from statistics import mean
from typing import Any

from detection.management.base import ENCODER_HELP, LearningCommand
from detection.mice.active import planning, strategies
from detection.mice.active.simulation import Simulation
from detection.mice.encoders import names
from detection.mice.examples import divide
from detection.mice.vectors import Vectors
from projects.errors import UserError

TEST_SHARE = 0.3


class Command(LearningCommand):
    help = "Replay active learning on the train rows, and score each round on the test rows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--strategy", default=strategies.DEFAULT, choices=strategies.STRATEGIES)
        parser.add_argument("--budget", type=int, default=500, metavar="N", help="labels in all; by default 500")
        parser.add_argument("--every", type=int, default=planning.EVERY, metavar="N", help="labels a round")
        parser.add_argument("--random-share", type=int, default=planning.RANDOM_SHARE, metavar="PERCENT")
        parser.add_argument("--seeds", type=int, default=3, metavar="N", help="runs to take the mean of")
        parser.add_argument("--encoder", default=names.DEFAULT, help=ENCODER_HELP)

    def handle(self, *args: Any, **options: Any) -> None:
        strategy, budget, first = options["strategy"], options["budget"], options["seed"]
        if min(budget, options["every"], options["seeds"]) < 1 or first < 0:
            raise UserError("--budget, --every and --seeds must be at least 1, and --seed at least 0.")
        if not 0 <= options["random_share"] <= 100:
            raise UserError("--random-share is a percentage.")
        examples = [each for each in self.examples(options["files"], options) if each.span]
        splits = divide(examples, first, test_share=TEST_SHARE)
        vectors, results = Vectors(names.resolve(options["encoder"]), self.runtime(options)), defaultdict(list)
        with self.progress() as progress:
            pool, test = (vectors.spans(part, progress) for part in (splits.train, splits.test))
            simulation = Simulation(splits.train, pool, splits.test, test, options["every"], options["random_share"])
            for number in range(options["seeds"]):
                for labels, score in simulation.run(strategy, budget, first + number):
                    progress("Simulating", number * budget + labels, options["seeds"] * budget)
                    results[labels].append(score)
        curve = [{"labels": labels, "macro_f1": mean(each), "seeds": each} for labels, each in results.items()]
        if options["json"]:
            return self.print_json({"strategy": strategy, "pool": len(pool), "test": len(test), "curve": curve})
        self.stdout.write("labels\tmacro F1")
        for labels, each in results.items():
            self.stdout.write(f"{labels}\t{mean(each):.3f}")
