"""The records that `evaluate` makes, as tables for a terminal."""

from translator.evaluation.records import Record
from translator.text.display import columns, printable

TITLES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER"}


def report(systems: list[Record], signatures: dict[str, str], bootstrap: dict[str, int]) -> str:
    rows = [["system", *(TITLES[metric] for metric in signatures)]]
    rows += [[s["name"], *(_figure(s, metric) for metric in signatures)] for s in systems]
    lines = [*_table(rows), ""]
    lines += [f"{TITLES[metric]:4} {signature}" for metric, signature in signatures.items()]
    lines.append(
        "±    95% confidence, from {resamples} resamples with seed {seed}".format(**bootstrap)
    )
    if len(systems) > 1:
        lines.append("p    paired bootstrap test against the first system; * is below 0.05")
    for system in systems:
        lines += _failures(system)
    return "\n".join(lines)


def _figure(system: Record, metric: str) -> str:
    text = f"{system[metric]:.2f} ± {system['intervals'][metric]['margin']:.2f}"
    if (p := system.get("p_values", {}).get(metric)) is not None:
        text += f" (p = {p:.3f}{'*' * (p < 0.05)})"
    return text


def _failures(system: Record) -> list[str]:
    lines = []
    if groups := system.get("by_length"):
        rows = [["reference words", "lines", "BLEU", "chrF"]]
        rows += [
            [_words(g), f"{g['lines']:5}", f"{g['bleu']:5.2f}", f"{g['chrf']:5.2f}"] for g in groups
        ]
        lines += ["", f"{printable(system['name'])}, by length", *_table(rows)]
    for failure in system.get("worst", []):
        lines += [
            "",
            f"{printable(system['name'])}, line {failure['line']}: chrF {failure['chrf']:.2f}",
        ]
        for side in ("source", "reference", "translation"):
            if failure[side] is not None:
                lines.append(f"  {side:12}{printable(' '.join(failure[side].split()))}")
    return lines


def _words(group: Record) -> str:
    least, most = group["min_words"], group["max_words"]
    return f"{least}+" if most is None else f"{least}-{most}"


def _table(rows: list[list[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    return [
        "   ".join(c + " " * (w - columns(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
