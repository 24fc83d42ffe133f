import subprocess
import sys

PROGRAM = """
import asyncio, gc, sys, weakref
from whodunnit_server.runtime import heap

class Knot:
    def __init__(self):
        self.loop = self

async def main():
    heap.CHECK_SECONDS = 0
    heap.settle()
    tidying = asyncio.create_task(heap.keep_tidy())
    knot = Knot()
    gc.collect()
    old, knot = weakref.ref(knot), None
    for _ in range(3):
        survivors = [[] for _ in range(sys.getallocatedblocks())]
        del survivors
    await asyncio.sleep(0)
    print(bool(old()))
    ballast = [object() for _ in range(sys.getallocatedblocks())]
    for _ in range(3):
        await asyncio.sleep(0)
    print(bool(old()))

asyncio.run(main())
"""


def test_an_old_cycle_is_collected_once_the_heap_has_grown_and_no_sooner():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, check=True)
    assert ran.stdout.split() == [b"True", b"False"]
