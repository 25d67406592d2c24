"""Detectors beside their baselines, through `idiomine experiment`. Name the parts to run, or none for all."""

import sys
import time

from benchmarks.common import DATA, KEPT, result_of

COLF, MAGPIE, ITALIAN = (DATA / f"instances/{name}.jsonl" for name in ("colf-vid", "magpie", "italian-verb-noun"))
SAMPLE = ["--sample", 6_000]


def models(*names: str) -> list[str]:
    return [f"--model={name}" for name in names]


def both(*arguments: object) -> list[list[object]]:
    return [["seen", *arguments], ["unseen", *arguments]]


def parseme(*languages: str) -> list[object]:
    return [path for language in languages for path in sorted(DATA.glob(f"parseme/{language}/*.cupt"))]


QUICK = models("majority", "expression-majority", "svm", "mice-span")
PARTS = {
    "span": both(COLF, *QUICK),
    "tuned": both(COLF, *models("mice-tuned")),
    "paper": both(COLF, *models("mumuls", "mice", "vote", "mm")),
    "mbert": [["seen", COLF, *models("mice"), "--encoder", "mbert"]],
    "magpie": both(MAGPIE, *QUICK, *SAMPLE),
    "italian": both(ITALIAN, *QUICK, *SAMPLE),
    "tagging": [
        ["tagging", *parseme("EN", "HR"), "--categories", "VID,LVC.full,LVC.cause,VPC.full,VPC.semi,IRV,IAV,MVC"]
    ],
    "transfer": [["cross-lingual", COLF, *parseme("SL", "HR", "IT"), "--sample", 2_000]],
}


def main() -> None:
    for part in sys.argv[1:] or PARTS:
        for arguments in PARTS[part]:
            start = time.perf_counter()
            tables = result_of("experiment", *arguments, "--output", KEPT / part)
            print(f"{part}, {arguments[0]}: {time.perf_counter() - start:.0f} s")
            for name in tables:
                print((KEPT / part / f"{name}.md").read_text(), flush=True)


if __name__ == "__main__":
    main()
