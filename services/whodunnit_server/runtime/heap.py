"""When Python's cycle collector runs.

Counting references frees nearly all that a request or a stream makes. Left to itself, the collector
would walk the whole heap whenever a quarter of it is new, which takes seconds with 20,000 streams.
"""

import asyncio
import gc
import sys

YOUNG_OBJECTS = 20_000
NEVER = 2**30
GROWTH = 1.5
CHECK_SECONDS = 5.0


def settle() -> None:
    """Call this after the imports. What they made lives for ever, and need not be walked."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, 0, NEVER)
    gc.enable()


async def keep_tidy() -> None:
    """Collect old cycles only when the heap has grown, so a steady load never waits for that."""
    settled = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        if sys.getallocatedblocks() > GROWTH * settled:
            gc.collect()
            settled = sys.getallocatedblocks()
        else:
            settled = min(settled, sys.getallocatedblocks())
