"""AER and speed of the bundled model's links, beside its raw attention and eflomal.

The first 100 Hansards pairs are for tuning, and are not scored. The last line printed is JSON.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from translator import Translator
from translator.alignment.gold import GoldFile, parse_links
from translator.alignment.linking import mutual_favourites
from translator.extras import needs_extra
from translator.text.lines import read_lines

TUNING = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds alignment/ and test/")
    parser.add_argument("-m", "--model", help="default: the bundled model")
    options = parser.parse_args()
    with needs_extra("align", "This benchmark"):
        import eflomal

    def hansards(ending: str) -> list[str]:
        return list(read_lines(options.data / "alignment" / f"hansards.{ending}"))[TUNING:]

    gold = GoldFile("hansards.gold", hansards("gold"), one_based=True)
    sources, targets = map(
        list, zip(*(line.split("|||") for line in hansards("src-tgt")), strict=True)
    )
    scored = len(sources)
    # eflomal learns from what it aligns, so both get a file of a realistic size.
    sources += read_lines(options.data / "test" / "newstest2013.en")
    targets += read_lines(options.data / "test" / "newstest2013.fr")

    start = time.perf_counter()
    alignments = Translator.load(options.model).align(sources, targets)
    speeds = {"ours": len(sources) / (time.perf_counter() - start)}
    with tempfile.TemporaryDirectory() as scratch:
        files = [str(Path(scratch, direction)) for direction in ("forward", "reverse")]
        start = time.perf_counter()
        eflomal.Aligner().align(sources, targets, *files)
        speeds["eflomal"] = len(sources) / (time.perf_counter() - start)
        both = zip(*(parse_links(file, read_lines(file)) for file in files), strict=True)
        agreed = [list(forward.sure & reverse.sure) for forward, reverse in both]

    links = {
        "ours": [alignment.links for alignment in alignments],
        "raw attention": [mutual_favourites(alignment.attention()) for alignment in alignments],
        "eflomal": agreed,
    }
    scores = {name: gold.score(found[:scored], name) for name, found in links.items()}
    for name, found in scores.items():
        print(
            f"{name:14}",
            *(f" {k} {getattr(found, k):5.2f}" for k in ("precision", "recall", "aer")),
        )
    aer = {name: round(found.aer, 2) for name, found in scores.items()}
    print(json.dumps({"aer": aer, "pairs_a_second": {k: round(v) for k, v in speeds.items()}}))


if __name__ == "__main__":
    main()
