"""A school server on loopback, with Debian's Glewlwyd as its sign-in provider."""

import json
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from benchmarks.dashboard import Server, free_port, listening

DOMAIN, PASSWORD, SECRET = "school.example", "an invented password", "an-invented-secret"
STAFF = f"lead@{DOMAIN}"
SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
HAS_PROVIDER = bool(shutil.which("glewlwyd")) and SCHEMA.exists()
_SETTINGS = """port={port}
bind_address="127.0.0.1"
external_url="http://127.0.0.1:{port}"
login_url="login.html"
api_prefix="api"
static_files_path="{folder}/webapp/"
static_files_mime_types=({{extension=".html" mime_type="text/html"}}, {{extension=".css" mime_type="text/css"}},
  {{extension=".js" mime_type="application/javascript"}}, {{extension=".json" mime_type="application/json"}})
log_mode="console"
cookie_secure=0
session_key="PROVIDER"
admin_scope="g_admin"
profile_scope="g_profile"
user_module_path="/usr/lib/glewlwyd/user"
client_module_path="/usr/lib/glewlwyd/client"
user_auth_scheme_module_path="/usr/lib/glewlwyd/scheme"
plugin_module_path="/usr/lib/glewlwyd/plugin"
hash_algorithm="SHA512"
database={{type="sqlite3" path="{folder}/provider.db"}}
"""  # noqa: E501


class Provider(NamedTuple):
    server: Server
    admin: httpx2.Client

    @property
    def api(self) -> str:
        return f"http://127.0.0.1:{self.server.port}/api"

    def add(self, address: str, verified: bool = True) -> str:
        """An account, which has agreed to tell rldm its address. Returns its user name."""
        name = address.replace("@", ".")
        user = {"username": name, "email": address, "password": PASSWORD, "enabled": True}
        more = {"scope": ["openid", "email", "g_profile"], "verified": "yes" if verified else "no"}
        if self.admin.get(f"{self.api}/user/{name}").is_error:
            self.admin.post(f"{self.api}/user/", json=user | more).raise_for_status()
        with self._as(name) as own:
            own.put(
                f"{self.api}/auth/grant/rldm", json={"scope": "openid email"}
            ).raise_for_status()
        return name

    @contextmanager
    def _as(self, name: str) -> Iterator[httpx2.Client]:
        with httpx2.Client(trust_env=False) as own:
            own.post(
                f"{self.api}/auth/", json={"username": name, "password": PASSWORD}
            ).raise_for_status()
            yield own

    def settings(self, path: Path, address: str) -> Path:
        """Write those of a school server at this address, and let it use the provider."""
        client = {
            "client_id": "rldm",
            "name": "rldm",
            "confidential": True,
            "client_secret": SECRET,
            "redirect_uri": [f"{address}/sign-in/done"],
            "authorization_type": ["code"],
            "token_endpoint_auth_method": ["client_secret_basic"],
            "scope": [],
            "enabled": True,
        }
        self.admin.delete(f"{self.api}/client/rldm")
        self.admin.post(f"{self.api}/client/", json=client).raise_for_status()
        path.write_text(
            f'address = "{address}"\nfolder = "data"\nstaff = ["{STAFF}"]\nallow = ["@{DOMAIN}"]\n'
            f'[sign_in]\nmetadata_url = "{self.api}/oidc/.well-known/openid-configuration"\n'
            f'client_id = "rldm"\nclient_secret = "{SECRET}"\n'
        )
        return path

    def sign_in(
        self, web: httpx2.Client, address: str, verified: bool = True, then: str = "/"
    ) -> httpx2.Response:
        """As a browser would, with the client `web` of a school server. Gives its last answer."""
        at_provider = web.get("/sign-in", params={"then": then}).headers["location"]
        with self._as(self.add(address, verified)) as own:
            return web.get(own.get(f"{at_provider}&g_continue").headers["location"])


def _oidc(issuer: str) -> dict[str, Any]:
    key = rsa.generate_private_key(65537, 2048)
    verified = {"name": "email_verified", "user-property": "verified", "type": "boolean"}
    verified |= {"boolean-value-true": "yes", "boolean-value-false": "no"}
    return {
        "iss": issuer,
        "jwt-type": "rsa",
        "jwt-key-size": "256",
        "key": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "cert": key.public_key()
        .public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        .decode(),
        "jwks-show": True,
        "auth-type-code-enabled": True,
        "pkce-allowed": True,
        "email-claim": "mandatory",
        "claims": [{**verified, "mandatory": True}],
        "allowed-scope": ["openid", "email"],
    }


@contextmanager
def providing(folder: Path) -> Iterator[Provider]:
    port, pages = free_port(), Path("/usr/share/glewlwyd")
    for file in (pages / "webapp").rglob("*"):
        if file.is_file() and "config.json" not in file.parts:  # Debian's is a broken folder
            (copy := folder / file.relative_to(pages)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    shutil.copy(pages / "templates/config.json", folder / "webapp")
    with closing(sqlite3.connect(folder / "provider.db")) as database, database:
        database.executescript(SCHEMA.read_text())
        path, form = "$.data-format.verified", json.dumps({"read": True, "write": True})
        change = "UPDATE g_user_module_instance SET gumi_parameters = "
        change += "json_set(gumi_parameters, ?, json(?))"
        database.execute(change, [path, form])
        database.execute("UPDATE g_scope SET gs_password_max_age = 0")  # for a long test run
    (settings := folder / "provider.conf").write_text(_SETTINGS.format(port=port, folder=folder))
    command = ["glewlwyd", f"--config-file={settings}"]
    with (
        listening(port, command, stdout=subprocess.DEVNULL) as server,
        httpx2.Client(trust_env=False) as admin,
    ):
        api = (provider := Provider(server, admin)).api
        plugin = {"module": "oidc", "name": "oidc", "parameters": _oidc(f"{api}/oidc")}
        for place, content in (
            ("auth", {"username": "admin", "password": "password"}),
            ("scope", {"name": "email", "password_required": True, "scheme": {}}),
            ("mod/plugin", plugin),
        ):
            admin.post(f"{api}/{place}/", json=content).raise_for_status()
        yield provider
