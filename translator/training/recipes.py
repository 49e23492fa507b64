"""Composes a recipe and the command line's overrides, with Hydra, into settings."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from translator.errors import TranslatorError
from translator.resources import CONFIGS, SAMPLE_DATA
from translator.training.settings import Corpus, Settings, check_ranges

_PATH_OVERRIDE = re.compile(
    r"(\+*(?:output_dir|init_from|data\.(?:root|corpus|target_corpus|\S+\.(?:target_)?path)))=(.*)"
)

_SHAPE_OVERRIDE = re.compile(r"model(\.(?!dropout)\w+)?=")

OmegaConf.register_new_resolver("sample_data", lambda: str(SAMPLE_DATA), replace=True)


def load_settings(
    recipe: str | None = None, overrides: Sequence[str] = (), config_dir: str | None = None
) -> Settings:
    """`config_dir` holds a user's own recipes, which may build on ours."""
    if recipe is None:
        fine_tuning = any(re.match(r"init_from=(?!null$)", override) for override in overrides)
        recipe = "finetune" if fine_tuning else "tatoeba"
    overrides = [_quote_text(override) for override in overrides]
    if any(re.match(r"data\.corpus=(?!null$)", override) for override in overrides):
        overrides.insert(0, "data=base")  # the recipe's corpora make way, with their test sets
    recipe = recipe.removesuffix(".yaml")
    folders = [CONFIGS]  # Hydra wants the recipe itself in the first
    if config_dir is not None:
        if not Path(config_dir).is_dir():
            raise TranslatorError(f"--config-dir: {config_dir} is not a folder.")
        folders.insert(not Path(config_dir, f"{recipe}.yaml").exists(), Path(config_dir).resolve())
        overrides.append(f"hydra.searchpath=[{_quote(f'file://{folders[1]}')}]")
    with _explained(recipe), initialize_config_dir(str(folders[0]), version_base="1.3"):
        composed = OmegaConf.merge(OmegaConf.structured(Settings), compose(recipe, overrides))
        settings = cast(Settings, OmegaConf.to_object(composed))
    check_ranges(settings)
    data = settings.data
    if data.corpus is not None:
        data.train["corpus"] = Corpus(
            data.corpus, data.target_corpus, data.config, columns=data.columns
        )
    elif data.target_corpus or data.config or data.columns:
        raise TranslatorError("data.target_corpus, data.config and data.columns need data.corpus.")
    if settings.init_from and (fixed := list(filter(_SHAPE_OVERRIDE.match, overrides))):
        raise TranslatorError(f"init_from brings its own architecture. Leave out {fixed[0]}.")
    if not any(corpus.weight for corpus in data.train.values()):
        raise TranslatorError("There is nothing to train on. Name a corpus with data.corpus=FILE.")
    return settings


def to_yaml(settings: Settings) -> str:
    return OmegaConf.to_yaml(OmegaConf.structured(settings))


def _quote_text(override: str) -> str:
    """Hydra's grammar refuses the spaces, brackets and accents of paths and column names."""
    if "=" not in override and not override.startswith("~"):
        raise TranslatorError(f"'{override}' is not an override. Write KEY=VALUE: length=20min.")
    if columns := re.fullmatch(r"(data\.columns)=\[([^'\"]*)\]", override):
        return f"{columns[1]}=[{','.join(_quote(name) for name in columns[2].split(','))}]"
    match = _PATH_OVERRIDE.fullmatch(override)
    if not match or re.fullmatch(r"null|'.*'|\".*\"", match[2]):
        return override
    return f"{match[1]}={_quote(os.path.expanduser(match[2]))}"


def _quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


@contextmanager
def _explained(recipe: str) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        if isinstance(error, MissingConfigException) and error.missing_cfg_file == recipe:
            known = sorted(file.stem for file in CONFIGS.glob("*.yaml") if file.stem != "base")
            raise TranslatorError(
                f"There is no recipe '{recipe}'. Ours are {', '.join(known)}."
            ) from None
        causes = [str(e).strip().splitlines()[0] for e in (error, error.__cause__) if e and str(e)]
        key = getattr(error, "full_key", None)
        raise TranslatorError(
            f"{f'{key}: ' if key else ''}{': '.join(cause.rstrip('.') for cause in causes)}. "
            "`translator train --cfg` lists the settings."
        ) from None
