"""`--multirun`: a run for each combination of the values that the overrides list."""

import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser

from translator.atomic import replacing
from translator.errors import TranslatorError
from translator.training.recipes import explained, load_settings, quote_text
from translator.training.run_folder import RunFolder
from translator.training.settings import Settings


def load_sweep(
    recipe: str | None, overrides: Sequence[str], config_dir: str | None
) -> list[Settings]:
    """Each run gets a folder in `output_dir`, named for its values."""
    with explained():
        choices = list(map(_choices, overrides))
    runs = []
    for chosen in product(*choices):
        settings = load_settings(recipe, chosen, config_dir)
        if settings.trainer.devices > 1:  # Lightning starts each rank with the whole command
            raise TranslatorError("--multirun takes one device. Loop in the shell for more.")
        swept = [value for value, values in zip(chosen, choices, strict=True) if len(values) > 1]
        name = re.sub(r"[^\w.,=-]", "_", ",".join(swept))
        settings.output_dir = str(Path(settings.output_dir, name))
        runs.append(settings)
    if not recipe and len({bool(run.init_from) for run in runs}) > 1:
        raise TranslatorError("With and without init_from, the recipes differ. Give --config-name.")
    if len(runs) < 2:
        raise TranslatorError("--multirun needs values to sweep, as in seed=1,2,3.")
    if len({run.output_dir for run in runs}) < len(runs):
        raise TranslatorError("Two of these runs would share a folder. Give each value once.")
    return runs


def sharing_data(runs: Sequence[Settings]) -> Iterator[Settings]:
    """Before each run, copies in the data that an earlier one has prepared in the same way."""
    prepared: dict[str, Path] = {}
    for settings in runs:
        run = RunFolder(Path(settings.output_dir))
        earlier = prepared.setdefault(repr((settings.data, settings.init_from)), run.data)
        if earlier.exists() and not run.path.exists():
            with run.locked(), replacing(run.data) as draft:
                run.write_settings(settings)  # or a corpus around the run would take in the copy
                shutil.copytree(earlier, draft)
        yield settings


def _choices(override: str) -> list[str]:
    key, _, value = override.partition("=")
    if (
        key in ("init_from", "data.corpus") and not Path(value).expanduser().exists()
    ):  # Hydra sees these quoted
        return [f"{key}={path}" for path in value.split(",")]
    parsed = OverridesParser.create().parse_override(quote_text(override))
    if not parsed.is_sweep_override():
        return [override]
    return [f"{parsed.get_key_element()}={value}" for value in parsed.sweep_string_iterator()]
