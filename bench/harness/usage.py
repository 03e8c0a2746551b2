"""The time and memory that processes use."""

import ctypes
import os
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from harness.files import scratch

Command = Sequence[object]
MEGABYTE = 1e6


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float


def timed(command: Command, stdin: Path = Path(os.devnull), last_good_status: int = 0) -> Usage:
    """Run a command to its end, discarding its output."""
    with open(stdin, "rb") as source:
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], stdin=source,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            assert process.stderr
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
    if not 0 <= process.returncode <= last_good_status:
        raise RuntimeError(f"{command[0]} failed: {errors.decode(errors='replace')[-2000:]}")
    return Usage(wall, usage.ru_utime + usage.ru_stime)


def timed_with_peak(command: Command) -> tuple[Usage, float]:
    """Also the peak of resident bytes. A direct child would be charged with our own memory."""
    record = scratch() / "peak"
    usage = timed(["/usr/bin/time", "--format=%M", "--output", record, *command])
    return usage, int(record.read_text()) * 1024


def medians(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """Each trial's median. They take turns, so that a busy moment is shared among them."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results)]


def cpu_so_far(pids: Sequence[int]) -> float:
    """CPU seconds of running processes, with those of their threads that have ended."""
    total = 0.0
    for pid in pids:
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
            raise OSError(error, os.strerror(error))
        total += time.clock_gettime(clock.value)
    return total


def resident_bytes(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024
