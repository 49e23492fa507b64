"""From encoded texts to their translations: search, and putting each text together again."""

from dataclasses import dataclass, replace
from itertools import islice

from translator.decoding.combinations import best_combinations
from translator.decoding.engine import Engine
from translator.decoding.search import Hypothesis
from translator.text.codec import Attend, Encoded, TextCodec
from translator.text.sentence import Sentence
from translator.translation import Alternative, Translation

CLEAR_LEAD, NAME_LEAD, GUESSING = 0.4, 0.2, -0.8  # in mean log-probability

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
        """Each sentence's hypotheses. Labels and titles are tried in another case too."""
        sentences = [pieces for source in sources for pieces in source.pieces]
        shown = list(enumerate(sentence for source in sources for sentence in source.shown))
        labels = [(i, sentence) for i, sentence in shown if sentence.lower_case]
        titles = [(i, sentence) for i, sentence in shown if sentence.title_case]
        others = [label.lower_case for _, label in labels] + [t.title_case for _, t in titles]
        found = self.engine.search(sentences + others, self.beam, self.length_penalty, self.prune)
        tries = iter(found[len(sentences) :])
        for (i, label), other in zip(labels, tries, strict=False):
            if self._is_better(label, other[0], found[i][0]):
                found[i] = other
        for (i, _), other in zip(titles, tries, strict=True):
            if other[0].score() > found[i][0].score() + NAME_LEAD:  # as for "New York Times"
                found[i] = other
        return found[: len(sentences)]

    def _is_better(self, label: Sentence, lower: Hypothesis, typed: Hypothesis) -> bool:
        def copies(hypothesis: Hypothesis) -> bool:
            words = self.codec.tokenizer.decode(hypothesis.pieces).lower().split()
            return label.shown.lower().split()[0].partition("/")[0] in words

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
