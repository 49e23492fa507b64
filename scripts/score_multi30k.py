"""Scores a model on Multi30k as papers do: lower-cased, normalised and Moses-tokenised."""

import argparse
from pathlib import Path

from sacrebleu import BLEU
from sacremoses import MosesPunctNormalizer, MosesTokenizer

from translator import Translator
from translator.text.lines import read_lines


def as_in_papers(lines: list[str]) -> list[str]:
    normaliser, tokenizer = MosesPunctNormalizer("fr"), MosesTokenizer("fr")
    return [tokenizer.tokenize(normaliser.normalize(s.lower()), return_str=True) for s in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", required=True)
    parser.add_argument("--data", type=Path, required=True, help="the multi30k folder")
    parser.add_argument("--split", default="test_2016_flickr", help="or val")
    parser.add_argument("--beam", type=int, default=5)
    options = parser.parse_args()
    stem = options.data / options.split
    published = Path(f"{stem}.lc.norm.tok.fr")
    if published.exists():
        references = list(read_lines(published))
    else:
        references = as_in_papers(list(read_lines(f"{stem}.fr.gz")))
    translator = Translator.load(options.model)
    translations = translator.translate(read_lines(f"{stem}.en.gz"), beam=options.beam)
    bleu = BLEU(tokenize="none", force=True)
    score = bleu.corpus_score(as_in_papers([t.text for t in translations]), [references])
    print(score.format(signature=str(bleu.get_signature())))


if __name__ == "__main__":
    main()
