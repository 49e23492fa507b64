"""From encoded texts to their translations: search, and putting each text together again."""

from dataclasses import dataclass, replace
from itertools import islice

from translator.decoding.combinations import best_combinations
from translator.decoding.engine import Engine
from translator.decoding.search import Hypothesis
from translator.text.codec import Attend, Encoded, TextCodec
from translator.text.sentence import Sentence
from translator.translation import Alternative, Translation

CLEAR_LEAD, GUESSING = 0.4, -0.8  # in mean log-probability

Result = tuple[Translation, Encoded]  # and its sentences as the model wrote them


@dataclass(frozen=True)
class Job:
    engine: Engine
    codec: TextCodec
    attend: Attend
    beam: int
    n_best: int
    length_penalty: float
    prune: bool

    def run(self, sources: list[Encoded]) -> list[Result]:
        results = self._translate(sources)
        for i, source in enumerate(sources):
            if source.pieces and len(results[i][0].alternatives) < self.n_best:
                # Some hypotheses spelt the same text, so a wider beam has to fill the list.
                wider = replace(self, beam=2 * self.beam, n_best=2 * self.n_best)
                [(found, target)] = wider._translate([source])
                results[i] = replace(found, alternatives=found.alternatives[: self.n_best]), target
        return results

    def _translate(self, sources: list[Encoded]) -> list[Result]:
        found = iter(self._search(sources))
        answers, scores = [], []
        for source in sources:
            hypotheses = list(islice(found, len(source.pieces)))
            best = list(best_combinations(hypotheses, max(1, self.n_best), self.length_penalty))
            scores.append([score for _, score in best])
            for choices, _ in best:
                chosen = zip(hypotheses, choices, strict=True)
                answers.append((source, [options[i].pieces for options, i in chosen]))
        targets = iter(self.codec.write(answers, self.attend))
        return [
            self._ranked(source, list(islice(targets, len(each))), each)
            for source, each in zip(sources, scores, strict=True)
        ]

    def _search(self, sources: list[Encoded]) -> list[list[Hypothesis]]:
        """Each sentence's hypotheses. A label is tried in lower case too, and the better stands."""
        sentences = [pieces for source in sources for pieces in source.pieces]
        shown = (sentence for source in sources for sentence in source.shown)
        labels = [(i, sentence) for i, sentence in enumerate(shown) if sentence.lower_case]
        inputs = sentences + [label.lower_case for _, label in labels]
        found = self.engine.search(inputs, self.beam, self.length_penalty, self.prune)
        for (i, label), other in zip(labels, found[len(sentences) :], strict=True):
            if self._is_better(label, other[0], found[i][0]):
                found[i] = other
        return found[: len(sentences)]

    def _is_better(self, label: Sentence, lower: Hypothesis, typed: Hypothesis) -> bool:
        def copies(hypothesis: Hypothesis) -> bool:
            words = self.codec.tokenizer.decode(hypothesis.pieces).lower().split()
            return label.shown.lower().split()[0] in words

        needed = CLEAR_LEAD
        if copies(typed):  # beside other words, as in "Mark said", it is more likely a name
            needed = 0 if " " in label.shown else -CLEAR_LEAD
        return not copies(lower) and lower.score() > max(typed.score() + needed, GUESSING)

    def _ranked(self, source: Encoded, targets: list[Encoded], scores: list[float]) -> Result:
        texts: dict[str, float] = {}
        for target, score in zip(targets, scores, strict=True):
            texts.setdefault(target.passage.text, score)  # other pieces may spell the same
        best, *_ = ranked = [Alternative(text, score) for text, score in texts.items()]
        found = Translation(source.passage.text, best.text, best.score, ranked[: self.n_best])
        return found, targets[0]
