"""The few pages that need no sign-in, and the exchange with the school's OpenID provider."""

import html
import logging
import secrets
from collections.abc import Mapping
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from rldm.server.school.settings import Settings, as_address
from rldm.server.school.sign_ins import SCHOOL_DAY
from rldm.server.school.site import School

BEGIN, RETURN, SIGNED_OUT = "/sign-in", "/sign-in/done", "/signed-out"
PATIENCE = 10  # seconds, for the provider
_PAGE = """<!doctype html><html lang="en"><title>rldm</title>
<meta name="viewport" content="width=device-width">
<body style="font: 1.1rem/1.5 sans-serif; max-width: 34rem; margin: 18vh auto; padding: 1rem">
<main><h1>{title}</h1><p>{text}</p><p><a href="{link}">{action}</a></p></main></html>"""
_log = logging.getLogger(__name__)


def cookie_name(settings: Settings, name: str = "rldm") -> str:
    """Under that prefix, no other host of the school's can set it."""
    return "__Host-" * settings.is_secure + name


def _page(status: int, title: str, text: str, action: str = "Try again") -> Response:
    return HTMLResponse(
        _PAGE.format(title=title, text=html.escape(text), link=BEGIN, action=action), status
    )


def _provider_is_down(error: Exception) -> Response:
    reason = (
        error.response.status_code
        if isinstance(error, httpx2.HTTPStatusError)
        else type(error).__name__
    )
    _log.warning("The sign-in provider cannot be used (%s). Check metadata_url.", reason)
    text = (
        "The school's sign-in service is not answering, so nobody can sign in just now. Your "
        "work is safe. If this lasts, tell whoever runs rldm."
    )
    return _page(503, "Signing in is not possible", text)


def is_verified(claims: Mapping[str, Any]) -> bool:
    """Microsoft Entra has no email_verified, and says it with an optional claim of its own."""
    return str(claims.get("email_verified", claims.get("xms_edov"))).lower() == "true"


def sign_in_pages(school: School) -> Starlette:
    settings = school.settings

    def provider() -> Any:
        """A new one each time, which remembers no metadata, so that an outage shows at once."""
        return OAuth().register(
            "school",
            server_metadata_url=settings.metadata_url,
            client_id=settings.client_id,
            client_secret=settings.client_secret,
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "timeout": PATIENCE,
            },
        )

    async def begin(request: Request) -> Response:
        wanted = request.query_params.get("then", "")
        request.session["then"] = wanted[:500] if wanted.startswith("/") else "/"
        try:
            return await provider().authorize_redirect(
                request, settings.address + RETURN, prompt="select_account"
            )
        except (httpx2.HTTPError, ValueError, RuntimeError) as error:
            return _provider_is_down(error)

    async def finish(request: Request) -> Response:
        try:
            token = await (client := provider()).authorize_access_token(request)
            claims = token["userinfo"]
            if "email" not in claims:  # a provider need not put it in the token
                claims = await client.userinfo(token=token)
        except (AuthlibBaseError, KeyError) as error:
            _log.warning("A sign-in failed: %s", getattr(error, "error", "no ID token")[:60])
            return _page(400, "That sign-in did not work", "It was cancelled, refused or too slow.")
        except (httpx2.HTTPError, ValueError, RuntimeError) as error:
            return _provider_is_down(error)
        person = as_address(claims.get("email"))
        if not (person and is_verified(claims) and settings.admits(person)):
            school.record(person or "", "was refused")
            why = "is not allowed here" if is_verified(claims) else "has no verified address"
            text = f"{person or 'That account'} {why}. Use your school account."
            return _page(403, "You cannot sign in", text, "Use another account")
        school.record(person, "signed in")
        response = RedirectResponse(settings.address + request.session.pop("then", "/"), 303)
        cookie = school.sign_ins.begin(person)
        response.set_cookie(cookie_name(settings), cookie, SCHOOL_DAY, httponly=True)
        return response

    async def signed_out(request: Request) -> Response:
        text = "Your work is saved. On a shared computer, sign out of your school account too."
        return _page(200, "You are signed out", text, "Sign in")

    attempt = Middleware(
        SessionMiddleware, secrets.token_hex(32), cookie_name(settings, "rldm-attempt"), max_age=900
    )
    routes = [Route(BEGIN, begin), Route(RETURN, finish), Route(SIGNED_OUT, signed_out)]
    return Starlette(routes=routes, middleware=[attempt])
