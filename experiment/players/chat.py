"""Sends one request to an OpenAI-compatible server."""

import asyncio
import json
import ssl
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai
from pydantic_core import to_json

from experiment.players.completions import failed, read_completion, read_error, retry_after
from experiment.players.endpoint import Endpoint
from experiment.store.database import now
from experiment.store.exchanges import Exchange, Message

CONNECT_SECONDS = 10


class Chat:
    """One connection. A pool that many runs share costs each request a look at every member."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        parts = urlsplit(endpoint.url)
        self._client = openai.AsyncOpenAI(
            base_url=parts._replace(query="", fragment="").geturl(),
            default_query=dict(parse_qsl(parts.query)),
            api_key=endpoint.key or "none",  # The client insists on one; local servers ignore it.
            # The client's own retries would go unrecorded, and would not spare an empty account.
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def send(
        self, asked: Exchange, messages: Sequence[Message]
    ) -> tuple[Exchange, float | None]:
        """The exchange with its outcome, and any wait that the server asked for."""
        endpoint, wait, began = self._endpoint, None, time.perf_counter()
        try:
            async with asyncio.timeout(endpoint.timeout):
                # The client's own encoding inspects every message, at more than the cost of all
                # else that a request needs.
                body = to_json({**asked.settings, "messages": messages})
                raw = await self._client.post("/chat/completions", content=body, cast_to=bytes)
            exchange = read_completion(asked, _parsed(raw), endpoint)
        except openai.APIStatusError as error:
            exchange = read_error(asked, error.status_code, error.body, endpoint)
            wait = retry_after(error.response.headers)
        except TimeoutError:
            exchange = failed(asked, "timed_out", f"No reply in {endpoint.timeout:g} s.", endpoint)
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = str(error.__cause__ or "") or str(error)
            exchange = failed(asked, "unavailable", f"No connection: {cause}", endpoint)
        latency_ms = round((time.perf_counter() - began) * 1000, 1)
        return replace(exchange, latency_ms=latency_ms, at=now()), wait


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _parsed(raw: bytes) -> object:
    try:
        return json.loads(raw.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
