"""Where the files that ship with the package lie: inside a wheel, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

CONFIGS = _ROOT / "configs"
SAMPLE_DATA = _ROOT / "data" / "sample"
BUNDLED_MODEL = _ROOT / "checkpoints" / "en-fr"
