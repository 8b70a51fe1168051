"""Where the dashboard's files lie: inside the package once installed, beside it in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP / "assets"
SAMPLES = APP / "sample_data"
