"""When Python's cycle collector runs.

Counting references frees nearly all that a request or a stream makes. Left to itself, the collector
would walk the whole heap whenever a quarter of it is new, which takes seconds with 20,000 streams.
"""

import asyncio
import gc
import sys

YOUNG_SHARE = 0.1
"""Young objects are collected when they have added so much to the heap."""
FULL_GROWTH = 1.5
NEVER = 2**30
CHECK_SECONDS = 5.0


def settle() -> None:
    """Call this after the imports. What they made lives for ever, and need not be walked."""
    gc.freeze()
    _pace(sys.getallocatedblocks())
    gc.enable()


async def keep_tidy() -> None:
    """Collect old cycles only when the heap has grown, so a steady load never waits for that."""
    settled = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        blocks = sys.getallocatedblocks()
        if blocks > FULL_GROWTH * settled:
            gc.collect()
            blocks = settled = sys.getallocatedblocks()
        settled = min(settled, blocks)
        _pace(blocks)


def _pace(blocks: int) -> None:
    gc.set_threshold(round(blocks * YOUNG_SHARE), 0, NEVER)
