"""The transport that joins writes, on a socket that keeps the boundaries between them."""

import asyncio
import socket

import pytest

from venire._http.protocol import CoalescingTransport


@pytest.fixture
async def ends():
    loop = asyncio.get_running_loop()
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    theirs.setblocking(False)
    transport, _ = await loop.connect_write_pipe(asyncio.Protocol, ours)
    with theirs:
        yield CoalescingTransport(transport, loop), theirs
        transport.close()


async def test_a_head_and_its_body_leave_at_once_in_one_write(ends):
    transport, reader = ends
    transport.write(b"head ")
    transport.write(b"body")
    assert reader.recv(100) == b"head body"


async def test_a_lone_write_leaves_on_the_next_turn_of_the_loop(ends):
    transport, reader = ends
    transport.write(b"100 Continue")
    await asyncio.sleep(0)
    assert reader.recv(100) == b"100 Continue"


async def test_closing_sends_what_is_held(ends):
    transport, reader = ends
    transport.write(b"last words")
    transport.close()
    assert reader.recv(100) == b"last words"


async def test_aborting_drops_what_is_held(ends):
    transport, reader = ends
    transport.write(b"too late")
    transport.abort()
    assert await asyncio.get_running_loop().sock_recv(reader, 100) == b""
