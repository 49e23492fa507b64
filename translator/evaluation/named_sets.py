"""sacreBLEU's own test sets, which it downloads once into its cache folder."""

from sacrebleu import DATASETS

from translator.errors import TranslatorError


def sacrebleu_files(name: str, languages: tuple[str, str]) -> list[str]:
    """The source's file, then the references'."""
    pair = "-".join(languages)
    if name not in DATASETS or pair not in DATASETS[name].langpairs:
        known = ", ".join(key for key, dataset in DATASETS.items() if pair in dataset.langpairs)
        raise TranslatorError(
            f"sacreBLEU has no {pair} test set '{name}'. It has: {known or 'none'}."
        )
    try:
        return [DATASETS[name].get_source_file(pair), *DATASETS[name].get_reference_files(pair)]
    except Exception as error:  # a cut download and a lock that times out are no OSError
        raise TranslatorError(
            f"sacreBLEU could not fetch {name}: {error}. Only its first use needs the network."
        ) from None
