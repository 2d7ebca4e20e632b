"""What every route needs to know of a request."""

from ipaddress import IPv6Address, ip_network

from starlette.exceptions import HTTPException
from starlette.requests import Request

MAX_BODY_BYTES = 64 * 1024
NO_STORE = {"Cache-Control": "no-store"}


async def limited_body(request: Request) -> bytes:
    """The body, refused as soon as it passes the limit."""
    body = b""
    while (message := await request.receive())["type"] == "http.request":
        body += bytes(message.get("body", b""))
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"A request may hold {MAX_BODY_BYTES:,} bytes at most.")
        if not message.get("more_body"):
            return body
    raise HTTPException(400, "The request was cut off.")


def address(request: Request) -> str:
    """Who is asking, for limits. In IPv6 that is a network, since one client has all of one."""
    host = request.client.host if request.client else ""
    if ":" not in host:
        return host
    try:
        return str(IPv6Address(host).ipv4_mapped or ip_network((host, 64), strict=False))
    except ValueError:
        return host
