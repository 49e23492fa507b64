"""A picture of a run's loss and BLEU."""

from pathlib import Path

from matplotlib.figure import Figure


def plot_curves(history: list[dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    loss, bleu = figure.subplots(1, 2, sharex=True)
    for axes, metric, label, style in [
        (loss, "train_loss", "training (label-smoothed)", "C0.-"),
        (loss, "validation_loss", "validation", "C1o-"),
        (bleu, "validation_bleu", "validation (greedy)", "C1o-"),
    ]:
        rows = [row for row in history if metric in row]
        axes.plot([r["tokens"] / 1e6 for r in rows], [r[metric] for r in rows], style, label=label)
    for axes, name in [(loss, "loss a piece"), (bleu, "BLEU")]:
        axes.set(xlabel="target tokens (millions)", ylabel=name)
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=120)
