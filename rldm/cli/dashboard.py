"""`rldm app`, which starts the dashboard, and `rldm remove-person` for a school's."""

import webbrowser
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rldm import folders
from rldm.cli import console
from rldm.errors import RldmError
from rldm.server.launch import Launch


def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: 8501, or the next free.")
    ] = None,
    shared: Annotated[bool, Option("--shared", help="For many users: nothing is saved.")] = False,
    school: Annotated[
        Path | None, Option(metavar="SETTINGS.toml", help="With sign-in, behind an HTTPS proxy.")
    ] = None,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="With --shared or --school: the address to listen on."),
    ] = None,
    public_name: Annotated[
        list[str] | None, Option(metavar="NAME", help="With --shared: a host name that users type.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open the dashboard."""
    from rldm.server.running import only_one

    launch = Launch.plan(shared, host, port, public_name or [], school)
    is_usual = not (port or shared or school)
    with only_one(folders.home(), launch) if is_usual else nullcontext(launch) as running:
        if running is not launch:
            console.tell(f"The dashboard is running already: {running.link}")
            if browser:
                webbrowser.open(running.link)
            return
        console.tell(
            f"{'The link for the room' if host and shared else 'The dashboard'}: {launch.link}",
            "To stop it, close this window or press Ctrl+C.",
        )
        launch.run(browser and not school)


def remove_person(
    settings: Annotated[Path, Argument(metavar="SETTINGS.toml")],
    address: Annotated[str, Argument(metavar="ADDRESS")],
) -> None:
    """Sign a person out of a school server, and delete their courses for good."""
    from rldm.server.school.settings import as_address, read_settings
    from rldm.server.school.site import School
    from rldm.words import counted

    school = School(read_settings(settings, needs_secret=False))
    if (person := as_address(address)) is None:
        raise RldmError(f'"{address}" is not an e-mail address.')
    school.prepare()
    if courses := school.remove(person):
        console.tell(f"Removed {person}, with {counted(courses, 'course')}.")
    else:
        console.tell(
            f"{person} is signed out, and had no courses. Check the address if they should have."
        )
    if school.settings.admits(person):
        console.warn(
            [
                "They can still sign in afresh. Close their school account, or add them to "
                "deny and restart."
            ]
        )
