import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.peers import label_studio, own, potato


def report(name: str, figures: dict[str, float]) -> None:
    print(name, *(f"  {title}: {value:,.2f}" for title, value in figures.items()), sep="\n", flush=True)


def main() -> None:
    parser = ArgumentParser(description="Each peer is measured if you name the virtual environment that it is in.")
    parser.add_argument("--label-studio", type=Path)
    parser.add_argument("--potato", type=Path)
    given = parser.parse_args()
    report("Idiomine", own.measure())
    for name, peer, environment in [
        ("Potato", potato, given.potato),
        ("Label Studio", label_studio, given.label_studio),
    ]:
        if environment:
            with tempfile.TemporaryDirectory(prefix="idiomine-peer-") as folder:
                report(name, peer.measure(environment.resolve(), Path(folder)))


if __name__ == "__main__":
    main()
