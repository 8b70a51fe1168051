"""Where the dashboard's files lie: inside the package once installed, beside it in a clone."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP / "assets"
SAMPLES = APP / "sample_data"


def home() -> Path:
    """Where this user's courses, and a school's own catalogues, are kept."""
    own = os.environ.get("RLDM_HOME")
    return Path(own).expanduser() if own else user_data_path("rldm", appauthor=False)
