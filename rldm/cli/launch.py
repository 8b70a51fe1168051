"""`rldm app`: starting the dashboard."""

import os
import sys
from typing import Annotated

from typer import Option

from rldm import folders


def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: 8501, or the next free.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open the dashboard."""
    from streamlit.web import cli as streamlit

    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    settings: dict[str, object] = {
        # These are in config.toml too. As flags, no other setting of Streamlit's can undo them.
        "server.address": "127.0.0.1",
        "browser.gatherUsageStats": False,
        "server.headless": not (browser and has_screen),
    }
    if port:
        settings["server.port"] = port
    flags = [f"--{name}={value}" for name, value in settings.items()]
    streamlit.main(["run", str(folders.APP / "app.py"), *flags], prog_name="streamlit")
