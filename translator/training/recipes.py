"""Composes a recipe and the command line's overrides, with Hydra, into settings."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from translator.corpora.corpus import Corpus
from translator.errors import TranslatorError
from translator.resources import CONFIGS, SAMPLE_DATA
from translator.training.settings import ROLES, Settings, check

_PATH_OVERRIDE = re.compile(
    r"(\+*(?:output_dir|init_from|data\.(?:root|corpus|target_corpus|\S+\.(?:target_)?path)))=(.*)"
)
_CORPUS_OVERRIDE = re.compile(rf"[+~]*data\.({'|'.join(ROLES)})\b")
_SHAPE_OVERRIDE = re.compile(r"\+*(model(\.(?!dropout)\w+)?|data\.vocabulary_size)=")
_OWN_CORPUS = {"target_corpus": "target_path", "config": "config", "columns": "columns"}

OmegaConf.register_new_resolver("sample_data", lambda: str(SAMPLE_DATA), replace=True)


def load_settings(
    recipe: str | None = None, overrides: Sequence[str] = (), config_dir: str | None = None
) -> Settings:
    """`config_dir` holds a user's own recipes, which may build on ours."""

    def given(key: str) -> bool:
        return any(re.match(rf"\+*{key}=(?!null$)", override) for override in overrides)

    recipe = (recipe or ("finetune" if given("init_from") else "tatoeba")).removesuffix(".yaml")
    quoted = list(map(quote_text, overrides))
    with explained(recipe):
        composed = _compose(
            recipe, [o for o in quoted if not _CORPUS_OVERRIDE.match(o)], config_dir
        )
        if given("data.corpus"):  # the recipe's corpora make way, with their test sets
            composed.data.train, composed.data.validation, composed.data.test = {}, {}, {}
            if not given("data.target_corpus"):  # that of a run's saved settings
                composed.data.target_corpus = None
        elif saved := composed.data.train.get("corpus"):
            for key in filter(lambda key: given(f"data.{key}"), _OWN_CORPUS):
                saved[_OWN_CORPUS[key]] = composed.data[key]
        _set_corpora(composed, list(filter(_CORPUS_OVERRIDE.match, quoted)))
        settings = cast(Settings, OmegaConf.to_object(composed))
    if settings.init_from and (fixed := list(filter(_SHAPE_OVERRIDE.match, overrides))):
        raise TranslatorError(f"init_from brings its own architecture. Leave out {fixed[0]}.")
    _expand_home(settings, "output_dir", "init_from")
    _expand_home(settings.data, "root", "corpus", "target_corpus")
    for role in ROLES:
        for corpus in getattr(settings.data, role).values():
            corpus.split = corpus.split or role
            _expand_home(corpus, "path", "target_path")
    check(settings)
    return settings


def _expand_home(group: object, *paths: str) -> None:
    """No shell sees a ~ in a recipe, and only some expand one after KEY=."""
    for name in paths:
        if path := getattr(group, name):
            setattr(group, name, os.path.expanduser(path))


def _compose(recipe: str, overrides: list[str], config_dir: str | None) -> Any:
    folders = [CONFIGS]  # Hydra wants the recipe itself in the first
    if config_dir is not None:
        if not Path(config_dir).is_dir():
            raise TranslatorError(f"--config-dir: {config_dir} is not a folder.")
        folders.insert(not Path(config_dir, f"{recipe}.yaml").exists(), Path(config_dir).resolve())
        overrides = [*overrides, f"hydra.searchpath=[{_quote(f'file://{folders[1]}')}]"]
    with initialize_config_dir(str(folders[0]), version_base="1.3"):
        return OmegaConf.merge(OmegaConf.structured(Settings), compose(recipe, overrides))


def _set_corpora(composed: Any, overrides: list[str]) -> None:
    """Hydra would refuse to override a corpus's setting that its recipe leaves at the default."""
    OmegaConf.set_struct(data := composed.data, False)
    if data.corpus is None:
        if data.target_corpus or data.config or data.columns:
            raise TranslatorError(
                "data.target_corpus, data.config and data.columns need data.corpus."
            )
    elif "corpus" not in data.train:  # a run's saved settings have it already
        own = Corpus(data.corpus, data.target_corpus, data.config, columns=data.columns)
        data.train = {"corpus": own}
    for override in OverridesParser.create().parse_overrides(overrides):
        *parents, name = override.key_or_group.split(".")
        if override.is_delete():
            if not re.fullmatch(r"data\.\w+\.[^.]+", override.key_or_group):
                raise TranslatorError("~ removes one corpus, as in ~data.train.books.")
            del data[parents[1]][name]
            continue
        if parents == ["data"] and not override.is_add():
            data[name] = {}
        change = override.value()
        for key in reversed([*parents, name]):
            change = {key: change}
        composed.merge_with(change)


def quote_text(override: str) -> str:
    """Hydra's grammar refuses the spaces, brackets and accents of paths and column names."""
    if "=" not in override and not override.startswith("~"):
        raise TranslatorError(f"'{override}' is not an override. Write KEY=VALUE: length=20min.")
    columns = re.fullmatch(r"(\+*data\.(?:\S+\.)?columns)=(?!null$)\[?(.*?)\]?", override)
    if columns and not re.search(r"""(?:^|,) *['"]""", columns[2]):
        return f"{columns[1]}=[{','.join(_quote(name.strip()) for name in columns[2].split(','))}]"
    match = _PATH_OVERRIDE.fullmatch(override)
    if not match or re.fullmatch(r"null|'.*'|\".*\"", match[2]):
        return override
    return f"{match[1]}={_quote(match[2])}"


def _quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


@contextmanager
def explained(recipe: str = "") -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        if isinstance(error, MissingConfigException) and error.missing_cfg_file == recipe:
            known = sorted(file.stem for file in CONFIGS.glob("*.yaml") if file.stem != "base")
            raise TranslatorError(
                f"There is no recipe '{recipe}'. Ours are {', '.join(known)}."
            ) from None
        if re.search("Ambiguous value|requires --multirun", str(error)):
            raise TranslatorError("Several values for one setting need --multirun.") from None
        if "LexerNoViableAlt" in str(error):
            given = str(error).partition(": ")[2].splitlines()[0]
            raise TranslatorError(
                f"Cannot read {given}. Put a value with ~, accents or symbols in inner quotes, "
                """as in "KEY={path: '~/a.csv'}"."""
            ) from None
        causes = [str(e).strip().splitlines()[0] for e in (error, error.__cause__) if e and str(e)]
        key = getattr(error, "full_key", None)
        raise TranslatorError(
            f"{f'{key}: ' if key else ''}{': '.join(cause.rstrip('.') for cause in causes)}. "
            "`translator train --cfg` lists the settings."
        ) from None
