"""Turns a missing optional dependency into the line that installs it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from translator.errors import TranslatorError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "translator").startswith("translator"):
            raise
        raise TranslatorError(
            f"{purpose} needs the {extra} extra ({error.name} is missing). "
            f"Install it with: {_install_command(extra)}"
        ) from None


def _install_command(extra: str) -> str:
    """Names the place that this copy came from: on PyPI, `translator` is someone else's."""
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("translator").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return f'pip install ".[{extra}]" in the project\'s folder'
    url = f"{origin['vcs_info']['vcs']}+{origin['url']}" if "vcs_info" in origin else origin["url"]
    if origin.get("dir_info", {}).get("editable"):
        return f'pip install -e "{Path(__file__).parents[1]}[{extra}]"'
    return f'pip install "translator[{extra}] @ {url}"'
