import subprocess
import sys
from pathlib import Path

PROTOS = Path(__file__).parents[2] / "protos"


def stubs(root):
    return {
        path.relative_to(root): path.read_bytes()
        for pattern in ("*_pb2*.py", "*_pb2*.pyi")
        for path in root.rglob(pattern)
    }


def test_the_committed_stubs_are_fresh(tmp_path):
    subprocess.run([sys.executable, PROTOS / "generate.py", tmp_path], check=True)
    fresh, committed = stubs(tmp_path), stubs(PROTOS)
    assert fresh
    stale = sorted(
        str(name) for name in fresh | committed if fresh.get(name) != committed.get(name)
    )
    assert not stale, "run `make proto`"
