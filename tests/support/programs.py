"""Finding and running the programs under test, and what else most tests need."""

import atexit
import functools
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MAILVANE_BUILD", SOURCE / "build")).resolve()
SAMPLE_TRAIN = SOURCE / "packaging/sample/train"
SAMPLE_UNSEEN = SOURCE / "packaging/sample/unseen"

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ")

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def make_public_folder():
    """A new folder that every user can enter, with a path short enough for a unix socket."""
    # Not $TMPDIR, which is often private to one user.
    folder = Path(tempfile.mkdtemp(prefix="mailvane-", dir="/tmp"))
    folder.chmod(0o755)
    return folder


@functools.cache
def session_folder():
    """A public folder that lasts until the tests end."""
    folder = make_public_folder()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@functools.cache
def program(name):
    """The path of a built program: a copy that every user can run, wherever the checkout is."""
    if not (BUILD / name).is_file():
        pytest.fail(f"{BUILD / name} is not built; set MAILVANE_BUILD to the build folder")
    copy = Path(shutil.copy(BUILD / name, session_folder()))
    copy.chmod(0o755)
    if name == "mailvane":
        program("mailvane-full")
    return copy


def assert_no_sanitizer_report(output):
    """Fail if a program's standard error, as text or bytes, holds a sanitizer's report."""
    text = output if isinstance(output, str) else output.decode(errors="replace")
    assert not SANITIZER_REPORT.search(text), text


def run(*command, status=0, input=None, env=None, timeout=120, **options):
    """Run a command to its end and return the CompletedProcess.

    It must exit with `status` (None allows any) and print no sanitizer report. Output is UTF-8
    text, or bytes if `input` is bytes or text=False. `env` is added to the environment, and other
    options go to subprocess.run.
    """
    if options.pop("text", not isinstance(input, bytes)):
        options.update(encoding="utf-8", errors="surrogateescape")
    if input is None:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    words = [str(word) for word in command]
    result = subprocess.run(
        words, input=input, env={**os.environ, **(env or {})}, timeout=timeout, **options
    )
    assert_no_sanitizer_report(result.stderr or "")
    assert status in (None, result.returncode), (
        f"{' '.join(words)} exited with {result.returncode}, not {status}:\n"
        f"{(result.stderr or result.stdout or '')[-4000:]}"
    )
    return result


def mailvane(*arguments, **options):
    """Run `mailvane`; the options are those of run()."""
    return run(program("mailvane"), *arguments, **options)


def free_port():
    """A loopback TCP port that nothing listens on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what="the condition", timeout=60):
    """Poll until condition() gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for {what} after {timeout} s")
        time.sleep(0.02)
    return result
