"""Write the Python stubs of every .proto file, beside it or into the folder given."""

import os
import sys
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).parent


def generate(out: Path) -> None:
    sources = sorted(ROOT.rglob("*.proto"))
    services = [path for path in sources if "\nservice " in path.read_text(encoding="utf-8")]
    for stale in out.rglob("*_pb2*.py*"):
        stale.unlink()
    # protoc looks for the mypy plug-ins on the PATH.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    _protoc(sources, f"--python_out={out}", f"--mypy_out=quiet:{out}")
    _protoc(services, f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}")
    for source in sources:
        version = out / source.parent.relative_to(ROOT)
        (version / "__init__.py").touch()
        (version.parent / "__init__.py").touch()


def _protoc(sources: list[Path], *outputs: str) -> None:
    includes = [f"-I{ROOT}", f"-I{files('grpc_tools') / '_proto'}"]
    if sources and protoc.main(["protoc", *includes, *outputs, *map(str, sources)]):
        sys.exit(1)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT)
