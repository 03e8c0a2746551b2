"""How cost grows with the archive and with the number of categories."""

import functools
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import product
from harness.corpora import one_message
from harness.files import scratch
from harness.generator import TEST_MESSAGES, generated
from harness.report import Figure, Figures
from harness.support import Milter
from harness.usage import MEGABYTE, cpu_so_far, medians, timed, timed_with_peak


@dataclass(frozen=True)
class Costs:
    """In seconds and bytes."""

    name: str
    train: float
    peak: float
    classify: float
    evaluate: float
    explain: float
    reload: float
    accuracy: float

    def figure(self) -> Figure:
        return Figure(
            f"train, {self.name}", self.train, "s",
            f"peak {self.peak / MEGABYTE:.0f} MB; classify {self.classify * 1e6:.0f} µs of CPU; "
            f"eval of {TEST_MESSAGES:,} {self.evaluate:.2f} s ({self.accuracy:.1%} right); "
            f"explain {self.explain * 1e3:.0f} ms; reload {self.reload * 1e3:.0f} ms of CPU",
            digits=1)


def reload_cpu(model: Path) -> float:
    """What the milter spends on taking up a new version: here, a copy of the live one."""
    copy = shutil.copytree(model / "current", model / "copy")
    with Milter(scratch(), model) as milter:
        milter.wait_for_log("loaded model")
        before = cpu_so_far([milter.process.pid])
        (model / "next").symlink_to(copy)
        (model / "next").replace(model / "current")
        milter.reload()
        milter.wait_for_log("loaded model", 2)
        return cpu_so_far([milter.process.pid]) - before


@functools.cache
def costs(messages: int, categories: int) -> Costs:
    archive, folder = generated(messages, categories), scratch()
    model, test, message = folder / "model", archive / "test", one_message("20news/test")
    training, peak = timed_with_peak(product.command("train", "-m", model, archive / "train"))
    classify, evaluate, explain = medians(
        3,
        lambda: product.classify_cpu(model, test, TEST_MESSAGES, message),
        lambda: timed(product.command("eval", "-m", model, test)).wall,
        lambda: timed(product.command("explain", "-m", model, message)).wall)
    reload = reload_cpu(model)
    accuracy = product.evaluate(model, test)["accuracy"]
    shutil.rmtree(folder)
    return Costs(f"{messages:,} messages in {categories:,} categories", training.wall, peak,
                 classify, evaluate, explain, reload, accuracy)


def tenfold(messages: int) -> Figures:
    small, large = costs(messages // 10, 100), costs(messages, 100)
    yield large.figure()
    yield Figure("  time, over that for a tenth of the mail", large.train / small.train, "x",
                 floor=10, at_most=True)
    yield Figure("  memory, likewise", large.peak / small.peak, "x", floor=10, at_most=True)
    yield Figure("  CPU to classify, likewise", large.classify / small.classify, "x")


def growth() -> Figures:
    """10,000 and 100,000 generated messages in 100 categories"""
    yield costs(10_000, 100).figure()
    yield from tenfold(100_000)


def million() -> Figures:
    """1,000,000 generated messages in 100 categories"""
    yield from tenfold(1_000_000)
    cost = costs(1_000_000, 100)
    yield Figure("train a million", cost.train / 60, "min", floor=15, target=5, at_most=True)
    yield Figure("train a million, peak memory", cost.peak / 1e9, "GB", floor=8, target=3,
                 at_most=True)


def category_counts() -> Figures:
    """20,000 generated messages in 2 and in 1,000 categories"""
    yield costs(20_000, 2).figure()
    yield costs(20_000, 1000).figure()
