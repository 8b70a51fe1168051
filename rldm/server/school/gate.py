"""The one gate before every request. Only it can say who a user is."""

import asyncio
from contextlib import suppress
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose, WebSocketDisconnect

from rldm.server import internals
from rldm.server.school.sign_ins import SignIn
from rldm.server.school.signing_in import BEGIN, RETURN, SIGNED_OUT, cookie_name, sign_in_pages
from rldm.server.school.site import School

# What the gate tells Streamlit, which gives it to a page as `st.user`.
IDENTITY = {"x-rldm-person": "person", "x-rldm-sign-in": "sign_in"}
WATCH = 1.0  # seconds between checks on an open tab's sign-in


class Gate:
    def __init__(self, app: ASGIApp, school: School) -> None:
        self.app, self.school, self.pages = app, school, sign_in_pages(school)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, settings = HTTPConnection(scope), self.school.settings
        send = self._with_headers(send, scope["path"])
        if scope["type"] == "http" and scope["path"] in (BEGIN, RETURN, SIGNED_OUT):
            return await self.pages(scope, receive, send)
        sign_in = self.school.sign_ins.of(request.cookies.get(cookie_name(settings), ""))
        if sign_in is None or not settings.admits(sign_in.person):
            return await _refusal(scope, _to_sign_in(request))(scope, receive, send)
        if not self._may(sign_in.person, request):
            return await _refusal(scope, PlainTextResponse("Not yours.", 403))(scope, receive, send)
        claimed = [name.encode() for name in IDENTITY]
        headers = [each for each in scope["headers"] if each[0].lower() not in claimed]
        headers += zip(claimed, (sign_in.person.encode(), sign_in.name.encode()), strict=True)
        scope = {**scope, "headers": headers}
        if scope["type"] == "http":
            return await self.app(scope, receive, send)
        return await self._while_signed_in(sign_in, scope, receive, send)

    def _may(self, person: str, request: HTTPConnection) -> bool:
        """Another site of the school's gets the cookie sent too, so the origin must be ours."""
        settings = self.school.settings
        if request.headers.get("origin", settings.address) != settings.address:
            return False
        if request.scope["path"].startswith("/_stcore/metrics"):
            return person in settings.staff
        owners = internals.owners_of(request.scope["path"])
        return owners is None or person in (user.get("person") for user in owners)

    async def _while_signed_in(
        self, sign_in: SignIn, scope: Scope, receive: Receive, send: Send
    ) -> None:
        """A websocket outlasts its first request, so it is checked until it closes."""

        async def receiving() -> Message:
            waiting = asyncio.ensure_future(receive())
            try:
                while True:
                    await asyncio.wait([waiting], timeout=WATCH)
                    if self.school.sign_ins.named(sign_in.name) is None:
                        with suppress(RuntimeError, OSError, WebSocketDisconnect):  # closed already
                            await send({"type": "websocket.close", "code": 1008})
                        return {"type": "websocket.disconnect", "code": 1008}
                    if waiting.done():
                        return waiting.result()
            finally:
                waiting.cancel()

        await self.app(scope, receiving, send)

    def _with_headers(self, send: Send, path: str) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["x-frame-options"], headers["referrer-policy"] = "DENY", "same-origin"
                if not path.startswith("/static/"):
                    headers["cache-control"] = "no-store"
                if self.school.settings.is_secure:
                    message["headers"] = [
                        (name, value + b"; Secure" * (name == b"set-cookie"))
                        for name, value in headers.raw
                    ]
            await send(message)

        return sending


def _to_sign_in(request: HTTPConnection) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse("Sign in first.", 401)
    place = "?".join(
        filter(None, [request.scope["path"], request.scope["query_string"].decode("latin-1")])
    )
    return RedirectResponse(f"{BEGIN}?{urlencode({'then': place})}", 303)


def _refusal(scope: Scope, response: Response) -> ASGIApp:
    return response if scope["type"] == "http" else WebSocketClose(1008)
