"""`rldm app`: starting the dashboard."""

import os
import socket
import sys
from typing import Annotated

from typer import Option

from rldm import folders, limits
from rldm.cli import console
from rldm.errors import RldmError

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8600)


def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: 8501, or the next free.")
    ] = None,
    shared: Annotated[bool, Option("--shared", help="For many users: nothing is saved.")] = False,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="With --shared: this machine's address for the room."),
    ] = None,
    public_name: Annotated[
        list[str] | None, Option(metavar="NAME", help="With --shared: a host name that users type.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open the dashboard."""
    if (host or public_name) and not shared:
        raise RldmError(
            "Saved work is never served beyond this computer. Add --shared, which saves nothing, "
            "to let others join."
        )
    address = host or LOOPBACK
    everywhere = address in ("0.0.0.0", "::")
    names = [
        *(public_name or []),
        *(_own_names() if everywhere else [address] * bool(host)),
        "localhost",
        LOOPBACK,
    ]
    port = _free_port(address, port)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    # Most of these are in config.toml too. As flags, no other setting of Streamlit's undoes them.
    settings: list[tuple[str, object]] = [
        ("server.address", address),
        ("server.port", port),
        ("server.headless", not (browser and has_screen)),
        (
            "server.maxUploadSize",
            limits.SHARED["UPLOAD_MEGABYTES"] if shared else limits.UPLOAD_MEGABYTES,
        ),
        ("browser.serverAddress", names[0]),
        ("browser.gatherUsageStats", False),
        ("logger.hideWelcomeMessage", True),
        *(("server.allowedHosts", name) for name in dict.fromkeys(names)),
    ]
    os.environ["RLDM_SAVING"] = "0" if shared else "1"
    link = f"http://{f'[{names[0]}]' if ':' in names[0] else names[0]}:{port}"
    console.tell(
        f"{'The link for the room' if host else 'The dashboard'}: {link}",
        "Press Ctrl+C to stop it.",
    )

    from streamlit.web import cli as streamlit

    flags = [f"--{name}={value}" for name, value in settings]
    streamlit.main(["run", str(folders.APP / "app.py"), *flags], prog_name="streamlit")


def _own_names() -> list[str]:
    name = socket.gethostname()
    try:
        addresses = socket.gethostbyname_ex(name)[2]
    except OSError:
        addresses = []
    return [*(address for address in addresses if not address.startswith("127.")), name]


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in [wanted] if wanted else USUAL_PORTS:
        try:
            socket.create_server((address, port), family=family).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise RldmError(f"rldm cannot listen there: {reason}. Check --host, or choose another --port.")
