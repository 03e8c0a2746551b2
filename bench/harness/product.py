"""Running `mailvane` as a user does."""

import functools
import json
from pathlib import Path
from typing import Any, Mapping, Optional

from harness.corpora import corpus
from harness.files import scratch
from harness.support import program, run
from harness.usage import timed


def command(*arguments: object) -> list[object]:
    return [program("mailvane"), *arguments]


def json_lines(name: str, *arguments: object) -> list[Any]:
    output = run(*command(name, "--json", *arguments), timeout=None).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def train(archive: Path, fit: Optional[Mapping[str, object]] = None) -> Path:
    """A new model. `fit` is that section of the configuration."""
    folder = scratch()
    (folder / "mailvane.yaml").write_text(json.dumps({"fit": fit} if fit else {}))
    timed(command("train", "-c", folder / "mailvane.yaml", "-m", folder / "model", archive))
    return folder / "model"


@functools.cache
def default_model(name: str) -> Path:
    return train(corpus(f"{name}/train"))


def evaluate(model: Path, archive: Path, method: str = "combined") -> Any:
    return json_lines("eval", "-m", model, "--method", method, archive)[0]


def classify_cpu(model: Path, mail: Path, count: int, one_message: Path) -> float:
    """CPU seconds per message on all threads, less what it takes to start and load the model."""
    start_up = timed(command("classify", "-m", model, one_message)).cpu
    return (timed(command("classify", "-m", model, mail)).cpu - start_up) / (count - 1)
