"""Onlookers without the SDK, who note every event exactly as it arrives."""

import asyncio
import struct
from contextlib import aclosing, suppress

import grpc

from whodunnit.play.v1.play_pb2 import WatchRequest, WatchResponse

SILENCE_SECONDS = 10
PASSING = {"UNAVAILABLE", "CANCELLED", "DEADLINE_EXCEEDED"}


async def look_on(ledger, name, ways, rng):
    """Each of `ways` opens a stream of updates. One that fails or falls silent is replaced."""
    seen, request = ledger.witness(name).events, WatchRequest(game_id=ledger.game_id)
    while not any(event.HasField("ended") for event in seen):
        with suppress(OSError, asyncio.IncompleteReadError):
            async with asyncio.timeout(SILENCE_SECONDS) as silence:
                async with aclosing(rng.choice(ways)(request)) as updates:
                    async for update in updates:
                        silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                        seen += update.events
                        if update.events:
                            request.after, request.stamp = seen[-1].position, update.stamp
        await asyncio.sleep(rng.uniform(0.1, 1))


async def over_grpc(api, request):
    call = api.Watch(request)
    try:
        async for response in call:
            yield response.update
    except grpc.aio.AioRpcError as error:
        if error.code().name not in PASSING:
            raise
    finally:
        call.cancel()


async def over_http(port, request):
    """The Connect protocol, as a browser speaks it to a gateway. HTTP/1.0 spares the chunks."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        message = request.SerializeToString()
        head = (
            "POST /whodunnit.play.v1.PlayService/Watch HTTP/1.0\r\n"
            f"host: 127.0.0.1:{port}\r\n"
            "content-type: application/connect+proto\r\n"
            f"content-length: {5 + len(message)}\r\n\r\n"
        )
        writer.write(head.encode() + struct.pack(">BI", 0, len(message)) + message)
        status = await reader.readuntil(b"\r\n\r\n")
        assert b" 200 " in status, status
        while True:
            last, length = struct.unpack(">BI", await reader.readexactly(5))
            message = await reader.readexactly(length)
            if last:
                assert b'"error"' not in message or b'"unavailable"' in message, message
                return
            yield WatchResponse.FromString(message).update
    finally:
        writer.close()
