"""The least that a cache hit can cost: a Litestar handler with one Redis GET."""

import socket
import sys

import uvicorn
from litestar import Litestar, Response, post
from redis.asyncio import Redis


def main(redis_url):
    redis = Redis.from_url(redis_url)

    @post("/v1/evaluations", status_code=200)
    async def answer(data: dict) -> Response[bytes]:
        return Response(await redis.get("reply"), media_type="application/json")

    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    app = Litestar([answer], logging_config=None)
    uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False)).run([listener])


if __name__ == "__main__":
    main(sys.argv[1])
