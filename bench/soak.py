#!/usr/bin/python3
"""A bounded soak of mailvane-milter. Prints its figures as JSON, and fails if a promise is broken.

    bench/soak.py CORPORA/20news/train CORPORA/20news/test

Two models are trained, alike but for their category names, so every verdict shows which model gave
it. Each verdict must equal what `mailvane classify` says of that message with that model.
"""

import argparse
import json
import os
import re
import resource
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from email.header import decode_header, make_header
from pathlib import Path
from typing import Any

Figures = dict[str, float]
Rows = list[list[str]]
MEGABYTE = 1e6
PATIENCE_SECONDS = 300
DISTURB_EVERY = 17


def output_of(*command: object, stdin: str = "") -> str:
    result = subprocess.run(
        [str(word) for word in command], input=stdin, capture_output=True, encoding="utf-8"
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed: {result.stderr}")
    return result.stdout


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def decode(value: str) -> str:
    return str(make_header(decode_header(value))) if "=?" in value else value


@dataclass
class Model:
    version: Path
    verdicts: list[dict[str, Any]]  # from `classify`, one for each message file

    def agrees(self, number: int, category: str, votes: str) -> bool:
        expected = self.verdicts[number % len(self.verdicts)]
        shown = re.findall(r"(.+?)=(\d+)(?:, |$)", decode(votes))
        return (
            decode(category) == (expected["category"] or "unsure")
            and len(shown) > 0
            and all(expected["votes"].get(name) == int(count) for name, count in shown)
        )


class Milter:
    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self.process = process
        self.log = log
        self.log_read = 0
        self.counts = {b" is listening": 0, b"loaded model": 0, b" category=": 0}

    def logged(self, text: bytes) -> int:
        with self.log.open("rb") as log:
            log.seek(self.log_read)
            lines = log.read().rpartition(b"\n")[0]
        self.log_read += len(lines)
        for key in self.counts:
            self.counts[key] += lines.count(key)
        return self.counts[text]

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the milter died or stalled:\n{self.log.read_text()[-4000:]}")
            time.sleep(0.01)

    def megabytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split(f"{field}:")[1].split()[0]) * 1024 / MEGABYTE, 1)


class Soak:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.socket = f"unix:{folder}/m.sock"
        self.client_figures: Figures = {}  # of the last send()
        self.files = sorted(path for path in options.mail.rglob("*") if path.is_file())
        self.models = [self.train("a"), self.train("b")]

    def train(self, name: str) -> Model:
        program, model = self.options.build / "mailvane", self.folder / name
        archives = [
            f"{name}-{path.name.removesuffix('.mbox')}={path}"
            for path in self.options.archive.iterdir()
        ]
        output_of(program, "train", "-m", model, *archives)
        lines = output_of(program, "classify", "-m", model, "--json", self.options.mail)
        verdicts = {Path(row["source"]): row for row in map(json.loads, lines.splitlines())}
        return Model((model / "current").resolve(), [verdicts[path] for path in self.files])

    @contextmanager
    def milter(self, config: dict[str, Any]) -> Iterator[Milter]:
        path, log = self.folder / "milter.yaml", self.folder / "milter.log"
        path.write_text(json.dumps(config))
        command = [self.options.build / "mailvane-milter", "-c", path, "--socket", self.socket]
        with log.open("wb") as stderr:
            milter = Milter(subprocess.Popen(command, stderr=stderr), log)
        try:
            milter.wait_until(lambda: milter.logged(b" is listening") > 0)
            yield milter
        finally:
            milter.process.terminate()
            status = milter.process.wait()
        if status != 0:
            sys.exit(f"the milter exited with {status}:\n{log.read_text()[-4000:]}")

    def send(self, count: int, *options: object, files: list[Path] | None = None) -> Rows:
        """Each message's number and headers. The client fails if a message gets no answer."""
        results = self.folder / "results"
        names = "".join(f"{path}\n" for path in files or self.files)
        client = self.options.build / "bench/milter_client"
        self.client_figures = json.loads(
            output_of(client, "-n", count, "-o", results, *options, self.socket, stdin=names)
        )
        return [line.split("\t") for line in results.read_text().splitlines()]

    def judge(self, rows: Rows, allowed: Callable[[int], list[Model]]) -> Figures:
        tagged = [(int(row[0]), row[1], row[2]) for row in rows if len(row) == 4]
        return {
            "messages": len(rows),
            "untagged": len(rows) - len(tagged),
            "wrong": sum(not any(m.agrees(*row) for m in allowed(row[0])) for row in tagged),
        }

    def swap_models(self, milter: Milter, live: Path, stopped: Callable[[], bool]) -> list[float]:
        """Spread the swaps over the run, and return the resident memory after each."""
        memory = []
        for swap in range(1, self.options.swaps + 1):
            due = self.options.messages * swap // (self.options.swaps + 1)
            milter.wait_until(lambda: stopped() or milter.logged(b" category=") >= due)
            loads = milter.logged(b"loaded model")
            (live / "next").symlink_to(self.models[swap % 2].version)
            (live / "next").replace(live / "current")
            if swap % 4 != 0:  # the rest are left for the milter to notice
                milter.process.send_signal(signal.SIGUSR1)
            milter.wait_until(lambda: stopped() or milter.logged(b"loaded model") > loads)
            memory.append(milter.megabytes())
        return memory

    def swaps(self) -> Figures:
        live = self.folder / "live"
        live.mkdir()
        (live / "current").symlink_to(self.models[0].version)
        load = ["-c", self.options.connections, "-k", 50, "-x", DISTURB_EVERY]
        stopped = False
        with self.milter({"model": str(live)}) as milter, ThreadPoolExecutor() as threads:
            swapping = threads.submit(self.swap_models, milter, live, lambda: stopped)
            try:
                rows = self.send(self.options.messages, *load, "-q", self.options.quiet_sessions)
                longest_wait = self.client_figures["max_ms"]
                while not swapping.done():
                    rows += self.send(self.options.messages // 20, *load)
            finally:
                stopped = True
            memory = swapping.result()
        fifth = max(len(memory) // 5, 1)
        by_second_model = sum(decode(row[2]).startswith("b-") for row in rows if len(row) == 4)
        return {
            **self.judge(rows, lambda number: self.models),
            "swaps": len(memory),
            "longest_wait_ms": longest_wait,
            "second_model_share": round(by_second_model / len(rows), 2),
            "warm_mb": statistics.median(memory[fifth:2 * fifth]),
            "final_mb": statistics.median(memory[-fifth:]),
        }

    def quiet_sessions(self, socket_name: str) -> Figures:
        """Each message pauses, so that libmilter has to find a worker for its end."""
        usual, self.socket = self.socket, socket_name
        with self.milter({"model": str(self.models[0].version)}) as milter:
            load = ["-c", 20, "-p", 5, "-q", self.options.quiet_sessions]
            rows = self.send(self.options.messages // 5, *load)
            peak = milter.megabytes("VmHWM")
        self.socket = usual
        return {
            **self.judge(rows, lambda number: self.models[:1]),
            "quiet_spells": self.client_figures["quiet_spells"],
            "longest_wait_ms": self.client_figures["max_ms"],
            "peak_mb": peak,
        }

    def open_connections(self) -> Figures:
        """Every connection is held in mid-message, with its text budget full."""
        count = self.options.open_connections
        long_message = self.folder / "long.eml"
        text = b"".join(path.read_bytes() for path in self.files[:100])
        long_message.write_bytes(b"Subject: long\n\n" + (text * 100)[:100_000])
        with self.milter({"model": str(self.models[0].version)}) as milter:
            idle = milter.megabytes()
            rows = self.send(count, "-c", count, "-p", 3 * count, files=[long_message])
            return {
                "messages": len(rows),
                "untagged": sum(len(row) != 4 for row in rows),
                "idle_mb": idle,
                "extra_mb": round(milter.megabytes("VmHWM") - idle, 1),
            }

    def many_models(self) -> Figures:
        count = self.options.models
        for user in range(count):
            version = self.models[user % 2].version
            shutil.copytree(version, self.folder / f"users/user{user}", copy_function=os.link)
        cap = sum(path.stat().st_size for path in self.models[0].version.iterdir()) * count // 20
        template = f"{self.folder}/users/{{user}}"
        with self.milter({"model_template": template, "milter": {"model_memory": cap}}) as milter:
            rows = self.send(3 * count, "-c", 4, "-r", count)
            return {
                **self.judge(rows, lambda number: [self.models[number % count % 2]]),
                "cap_mb": round(cap / MEGABYTE, 1),
                "final_mb": milter.megabytes(),
            }


def broken_promises(figures: dict[str, Figures], options: argparse.Namespace) -> list[str]:
    swaps, connections, models = figures["swaps"], figures["open_connections"], figures["models"]
    kept = {
        "no message lost": swaps["messages"] >= options.messages,
        "none untagged": all(part["untagged"] == 0 for part in figures.values()),
        "none with another's verdict": all(part.get("wrong", 0) == 0 for part in figures.values()),
        "both models used": 0 < swaps["second_model_share"] < 1,
    }
    if not options.ignore_cost:
        waits = [part.get("longest_wait_ms", 0) for part in figures.values()]
        kept["no wait of over a second"] = max(waits) <= 1000
        kept["memory flat after warm-up"] = swaps["final_mb"] <= swaps["warm_mb"] * 1.1
        kept["100 kB a connection"] = connections["extra_mb"] < options.open_connections / 10
        kept["models under their cap"] = models["final_mb"] < models["cap_mb"] + 30
    return [promise for promise, holds in kept.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("archive", type=Path, help="a folder of categories to train on")
    parser.add_argument("mail", type=Path, help="a tree of files, one message each")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--messages", type=int, default=200_000)
    parser.add_argument("--connections", type=int, default=100)
    parser.add_argument("--swaps", type=int, default=200)
    parser.add_argument("--quiet-sessions", type=int, default=200)
    parser.add_argument("--open-connections", type=int, default=1000)
    parser.add_argument("--models", type=int, default=200)
    parser.add_argument(
        "--ignore-cost", action="store_true", help="in memory and time, for sanitizer builds"
    )
    options = parser.parse_args()

    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    targets = ["mailvane", "mailvane-milter", "milter_client"]
    output_of("cmake", "--build", options.build, "--target", *targets)
    with tempfile.TemporaryDirectory(prefix="mailvane-", dir="/tmp") as folder:
        soak = Soak(options, Path(folder))
        figures = {
            "swaps": soak.swaps(),
            "quiet_unix": soak.quiet_sessions(soak.socket),
            "quiet_tcp": soak.quiet_sessions(f"inet:{free_port()}"),
            "open_connections": soak.open_connections(),
            "models": soak.many_models(),
        }
    print(json.dumps(figures, indent=2))
    if broken := broken_promises(figures, options):
        sys.exit(f"broken: {'; '.join(broken)}")


if __name__ == "__main__":
    main()
