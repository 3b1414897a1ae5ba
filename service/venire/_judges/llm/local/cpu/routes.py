"""Serves a `Generator` on a loopback port, to whoever has the key."""

import secrets

import msgspec
from aiohttp import web

from venire._judges.llm.local.child_args import OnnxRequest
from venire._judges.llm.local.cpu.generation import Generator


async def listen(generator: Generator, *, key: str) -> str:
    """Return the URL. A call ends when its caller hangs up."""

    async def answer(request: web.BaseRequest) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(given, f"Bearer {key}".encode()):
            raise web.HTTPUnauthorized
        asked = msgspec.json.decode(await request.content.read(), type=OnnxRequest)
        match request.path:
            case "/likeliest":
                reply: object = await generator.likeliest(asked.prompt, asked.limit)
            case "/write":
                reply = await generator.write(asked.prompt, asked.limit, asked.stops)
            case "/log-probabilities":
                reply = await generator.log_probabilities(*asked.prompt)
            case _:
                raise web.HTTPNotFound
        return web.Response(body=msgspec.json.encode(reply), content_type="application/json")

    runner = web.ServerRunner(web.Server(answer, handler_cancellation=True))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return f"http://127.0.0.1:{runner.addresses[0][1]}"
