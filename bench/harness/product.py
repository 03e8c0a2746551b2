"""Running `mailvane` as a user does."""

import functools
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping, Optional

from harness.corpora import corpus
from harness.files import cached, scratch
from harness.support import SOURCE, program, run
from harness.usage import timed

RELEASE = "5c55cd2"  # 1.0.0

Fit = Optional[Mapping[str, object]]  # that section of the configuration


@dataclass
class Options:
    """What the command line narrows or changes, for quick runs."""

    alone: bool = False
    only: list[str] = field(default_factory=list)
    fit: dict[str, object] = field(default_factory=dict)

    def chosen(self, names: list[str]) -> list[str]:
        return [name for name in names if name in self.only] or names


options = Options()


def released() -> Path:
    """`mailvane` 1.0.0, built from the repository's history."""
    def make(folder: Path) -> None:
        source = scratch()
        tar = run("git", "-C", SOURCE, "archive", RELEASE, text=False).stdout
        run("tar", "-x", "-C", source, input=tar)
        run("cmake", "-S", source, "-B", source / "build")
        run("cmake", "--build", source / "build", "--parallel", os.cpu_count(),
            "--target", "mailvane", timeout=None)
        run("cp", source / "build/mailvane", folder)

    return cached(f"mailvane-{RELEASE}", make) / "mailvane"


def command(*arguments: object) -> list[object]:
    return [program("mailvane"), *arguments]


def json_lines(name: str, *arguments: object) -> list[Any]:
    output = run(*command(name, "--json", *arguments), timeout=None).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def configuration(fit: Fit) -> Path:
    keys = {**options.fit, **(fit or {})}
    path = scratch() / "mailvane.yaml"
    path.write_text(json.dumps({"fit": keys} if keys else {}))
    return path


def train(archive: Path, fit: Fit = None) -> Path:
    model = scratch() / "model"
    timed(command("train", "-c", configuration(fit), "-m", model, archive))
    return model


@functools.cache
def default_model(name: str) -> Path:
    return train(corpus(f"{name}/train"))


def evaluate(model: Path, archive: Path, method: str = "combined") -> Any:
    return json_lines("eval", "-m", model, "--method", method, archive)[0]


def replay(archive: Path, step: int, method: str = "combined", fit: Fit = None) -> Any:
    return json_lines("eval", "-c", configuration(fit), "--method", method, "--replay",
                      "--step", step, archive)[0]


def percent_tagged(model: Path, mail: Path, category: Optional[str] = None) -> float:
    """With any category, or with the one given."""
    tags = [verdict["category"] for verdict in json_lines("classify", "-m", model, mail)]
    return 100 * (tags.count(category) if category else len(tags) - tags.count(None)) / len(tags)


def classify_cpu(model: Path, mail: Path, count: int, one_message: Path) -> float:
    """CPU seconds per message on all threads, less what it takes to start and load the model."""
    start_up = timed(command("classify", "-m", model, one_message)).cpu
    return (timed(command("classify", "-m", model, mail)).cpu - start_up) / (count - 1)
