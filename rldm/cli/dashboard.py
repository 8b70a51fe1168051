"""`rldm app`: starting the dashboard."""

from typing import Annotated

from typer import Option

from rldm.cli import console
from rldm.server.launch import Launch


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
    launch = Launch.plan(shared, host, port, public_name or [])
    console.tell(
        f"{'The link for the room' if host else 'The dashboard'}: {launch.link}",
        "Press Ctrl+C to stop it.",
    )
    launch.run(browser)
