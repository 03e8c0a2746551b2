"""What the benchmarks borrow from the test suite, which has no type annotations."""

from support.milter import Milter  # type: ignore[import]
from support.postfix import Postfix, with_crlf  # type: ignore[import]
from support.programs import (  # type: ignore[import]
    BUILD, SOURCE, free_port, program, run, session_folder, wait_until,
)
from support.servers import unpack  # type: ignore[import]

__all__ = [
    "BUILD", "SOURCE", "Milter", "Postfix", "free_port", "program", "run",
    "session_folder", "unpack", "wait_until", "with_crlf",
]
