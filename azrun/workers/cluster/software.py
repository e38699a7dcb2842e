"""What must be the same on the driver and on every worker, for a task to give the same result."""

import hashlib
import sys
from functools import cache
from importlib import metadata, util
from pathlib import Path

Software = dict[str, str]

PACKAGES = ("azrun", "variants")
LIBRARIES = ("llvmlite", "numba", "numpy", "pydantic", "torch")


@cache
def installed() -> Software:
    """Read once, so that it goes on describing the code that this process has loaded."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    libraries = {name: _version(name) for name in LIBRARIES}
    return {"azrun": f"sources {_digest()}", "Python": python, **libraries}


def differences(driver: Software, worker: Software) -> str:
    return "; ".join(
        f"{name} is {worker.get(name, 'missing')} there and {wanted} here"
        for name, wanted in driver.items()
        if worker.get(name) != wanted
    )


def _digest() -> str:
    """A checkout changes without its version number changing. Line ends do not count."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        spec = util.find_spec(package)
        assert spec is not None and spec.origin is not None
        root = Path(spec.origin).parent
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
            if name.removesuffix(".py").replace("/", "").isidentifier():  # no editor's leftovers
                digest.update(name.encode() + (root / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def _version(library: str) -> str:
    """Without a build's tag, so that a driver with torch for CPUs can have workers with GPUs."""
    try:
        return metadata.version(library).partition("+")[0]
    except metadata.PackageNotFoundError:
        return "missing"
