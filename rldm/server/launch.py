"""Starting the dashboard: its address, its port, and the host names that it answers to."""

import json
import os
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from rldm import folders, limits
from rldm.errors import RldmError

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8600)


class Launch(NamedTuple):
    address: str
    port: int
    names: tuple[str, ...]  # that browsers may use; the first is the one to hand out
    shared: bool
    school: Path | None = None  # its settings
    public_link: str = ""

    @classmethod
    def plan(
        cls,
        shared: bool,
        host: str | None,
        port: int | None,
        public_names: Sequence[str],
        school: Path | None = None,
    ) -> Launch:
        if school:
            if shared or public_names:
                raise RldmError("--school takes neither --shared nor --public-name.")
            return cls._for_school(school, host or LOOPBACK, port)
        if (host or public_names) and not shared:
            raise RldmError(
                "Saved work is never served beyond this computer. Add --shared, which saves "
                "nothing, to let others join."
            )
        address = host or LOOPBACK
        own = _own_names() if address in ("0.0.0.0", "::") else [address] * bool(host)
        names = dict.fromkeys([*public_names, *own, "localhost", LOOPBACK])
        return cls(address, _free_port(address, port), tuple(names), shared)

    @classmethod
    def _for_school(cls, path: Path, host: str, port: int | None) -> Launch:
        """Never on the next free port, where the proxy would not look."""
        from rldm.server.school.settings import read_settings
        from rldm.server.school.site import School

        School(settings := read_settings(path)).prepare()
        url = urlsplit(settings.address)
        port = port or (USUAL_PORTS[0] if settings.is_secure else url.port or 80)
        os.environ["RLDM_HOME"] = str(settings.folder)  # for the school's own languages
        names = (str(url.hostname),)
        return cls(host, _free_port(host, port), names, False, path.resolve(), settings.address)

    @property
    def link(self) -> str:
        name = self.names[0]
        return self.public_link or f"http://{f'[{name}]' if ':' in name else name}:{self.port}"

    def run(self, open_browser: bool) -> None:
        from rldm.server import internals  # loads Streamlit

        has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        most = limits.SHARED if self.shared or self.school else limits.OWN_COMPUTER
        # Most are in config.toml too. As flags, no other setting of Streamlit's undoes them.
        settings: list[tuple[str, object]] = [
            ("server.address", self.address),
            ("server.port", self.port),
            ("server.headless", not (open_browser and has_screen)),
            ("server.maxUploadSize", most.upload_megabytes),
            ("browser.serverAddress", self.names[0]),
            ("browser.gatherUsageStats", False),
            ("logger.hideWelcomeMessage", True),
            ("logger.enableRich", False),
            ("server.enableAgentApi", False),
            ("server.baseUrlPath", ""),
            *(("server.allowedHosts", name) for name in self.names),
        ]
        os.environ["RLDM_SCHOOL"] = str(self.school or "")
        os.environ["RLDM_SAVING"] = "0" if self.shared or self.school else "1"
        if self.school:
            from rldm.server.school.gate import IDENTITY

            settings.append(("server.trustedUserHeaders", json.dumps(IDENTITY)))
        internals.run_server(folders.APP / "app.py", settings)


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
