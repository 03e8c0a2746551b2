"""Where the benchmarks keep their files."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

from harness.support import BUILD, session_folder

OUTPUT: Path = BUILD / "bench"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "mailvane-bench"


def scratch() -> Path:
    """A new folder that every user can enter, and that goes when the run ends."""
    folder = Path(tempfile.mkdtemp(dir=session_folder()))
    folder.chmod(0o755)
    return folder


def digest(*inputs: object) -> str:
    """For the name of something cached, so that it is made again when its inputs change."""
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills the first time, and that later runs find ready."""
    folder = CACHE / name
    if not folder.exists():
        print(f"  (preparing {name})", file=sys.stderr, flush=True)
        partial = folder.with_name(f"{name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        make(partial)
        partial.rename(folder)
    return folder


def cached_value(name: str, compute: Callable[[], object]) -> Any:
    folder = cached(name, lambda new: (new / "value.json").write_text(json.dumps(compute())))
    return json.loads((folder / "value.json").read_text())
