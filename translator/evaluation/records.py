"""What `evaluate` reports of a system, as its JSON has it."""

from dataclasses import asdict
from typing import Any

from translator.evaluation import failures
from translator.evaluation.scores import Lines, Scores

Record = dict[str, Any]


def make_record(
    scores: Scores,
    sources: Lines | None,
    reference: Lines,
    translations: Lines,
    by_length: bool,
    worst: int | None,
) -> Record:
    record: Record = {metric: getattr(scores, metric) for metric in scores.signatures}
    record["intervals"] = {metric: each._asdict() for metric, each in scores.intervals.items()}
    if scores.p_values:
        record["p_values"] = scores.p_values
    if by_length:
        record["by_length"] = list(map(asdict, failures.by_length(scores, reference)))
    if worst:
        lines = failures.worst(scores, worst, sources, reference, translations)
        record["worst"] = list(map(asdict, lines))
    return record
