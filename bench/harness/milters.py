"""Starting the milters that are compared, and passing mail through them."""

import contextlib
import http.client
import json
import os
import socket as sockets
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

from harness import peers
from harness.files import cached, scratch
from harness.support import BUILD, Milter, run, unpack, wait_until
from harness.usage import Command, cpu_so_far

MESSAGES_PER_CONNECTION = 100
RSPAMD_LESSONS = 300  # per class; its cost per message does not depend on how much it has learnt


@dataclass(frozen=True)
class Server:
    socket: str
    pids: Sequence[int]
    adds_headers: bool = True


def pass_mail(server: Server, files: Sequence[Path]) -> Any:
    """One message at a time. Returns the client's figures."""
    client = [BUILD / "bench/milter_client", "-k", MESSAGES_PER_CONNECTION, server.socket]
    figures = json.loads(run(*client, input="".join(f"{path}\n" for path in files)).stdout)
    if server.adds_headers and figures["tagged"] != len(files):
        raise RuntimeError(f"{server.socket} left messages without headers: {figures}")
    return figures


def cpu_per_message(server: Server, files: Sequence[Path]) -> float:
    before = cpu_so_far(server.pids)
    pass_mail(server, files)
    return (cpu_so_far(server.pids) - before) / len(files)


@contextlib.contextmanager
def daemon(command: Command, socket: Path, **options: Any) -> Iterator[int]:
    """Runs from when its socket appears until the block ends. Gives its process id."""
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, **options) as process:
        try:
            wait_until(lambda: socket.exists() or process.poll() is not None, str(command[0]), 600)
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} exited with {process.returncode}")
            yield process.pid
        finally:
            process.terminate()


@contextlib.contextmanager
def mailvane(model: Path, socket: Optional[str] = None) -> Iterator[Server]:
    with Milter(scratch(), model, socket) as milter:
        yield Server(milter.socket, [milter.process.pid])


@contextlib.contextmanager
def header_only(socket: Path) -> Iterator[Server]:
    with daemon([BUILD / "bench/header_milter", f"unix:{socket}"], socket, umask=0) as pid:
        yield Server(f"unix:{socket}", [pid])


def ask_rspamd(controller: Path, path: str, message: bytes) -> Any:
    with contextlib.closing(http.client.HTTPConnection("localhost")) as link:
        link.sock = sockets.socket(sockets.AF_UNIX)
        link.sock.settimeout(300)
        link.sock.connect(str(controller))
        link.request("POST", path, message)
        return json.loads(link.getresponse().read() or "{}")


def teach_rspamd(controller: Path) -> None:
    wait_until(controller.exists, "rspamd's controller")
    spam, ham = peers.two_classes()
    for path, mail in [("/learnspam", spam), ("/learnham", ham)]:
        for message in mail[::len(mail) // RSPAMD_LESSONS]:
            ask_rspamd(controller, path, message)
    symbols = [ask_rspamd(controller, "/checkv2", message).get("symbols", {})
               for message in spam[1:21]]
    if sum(any(name.startswith("BAYES") for name in found) for found in symbols) < 10:
        raise RuntimeError(f"rspamd's Bayes classifier is not at work: {symbols}")


@contextlib.contextmanager
def rspamd() -> Iterator[Server]:
    """With its Redis, and with nothing on but Bayes."""
    folder = scratch()
    redis, scanner = unpack("redis"), unpack("rspamd")
    share = scanner.root / "usr/share/rspamd"
    variables = {"SHAREDIR": share, "LUALIBDIR": share / "lualib", "RULESDIR": share / "rules",
                 "PLUGINSDIR": share / "plugins", "CONFDIR": folder, "LOCAL_CONFDIR": folder,
                 "DBDIR": folder, "RUNDIR": folder, "LOGDIR": folder,
                 "HSDIR": cached("hyperscan", lambda new: None)}  # slow to compile
    environment = {**os.environ, **scanner.env}
    environment["LD_LIBRARY_PATH"] += f":{scanner.root}/usr/lib/rspamd"
    start_redis = [redis.program("redis-server"), "--port", 0, "--save", "", "--dir", folder,
                   "--unixsocket", folder / "redis.sock"]
    start_rspamd = [scanner.program("rspamd"), "--no-fork", "--insecure",
                    "--config", Path(__file__).with_name("rspamd.conf"),
                    *(f"--var={name}={value}" for name, value in variables.items())]
    with daemon(start_redis, folder / "redis.sock", env={**os.environ, **redis.env}) as redis_pid:
        with daemon(start_rspamd, folder / "milter.sock", env=environment) as pid:
            teach_rspamd(folder / "controller.sock")
            workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            pids = [redis_pid, pid, *map(int, workers)]
            yield Server(f"unix:{folder}/milter.sock", pids, adds_headers=False)
