"""How cost grows with the archive and with the number of categories."""

import functools
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from harness import product
from harness.corpora import categories, newsgroups, one_message, read_messages, write_archive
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


def beside_release(messages: int, categories: int, floor: float, target: float) -> Figure:
    ours, folder = costs(messages, categories), scratch()
    archive = generated(messages, categories)
    usage, peak = timed_with_peak([product.released(), "train", "-m", folder, archive / "train"])
    accuracy = product.evaluate(folder, archive / "test")["accuracy"]
    shutil.rmtree(folder)
    return Figure("  beside version 1.0.0", usage.wall / ours.train, "x as fast",
                  f"which takes {usage.wall:.1f} s and {peak / MEGABYTE:.0f} MB, and is "
                  f"{accuracy:.1%} right", floor, target)


def million() -> Figures:
    """1,000,000 generated messages in 100 categories, beside version 1.0.0"""
    yield from tenfold(1_000_000)
    yield Figure("  peak memory", costs(1_000_000, 100).peak / 1e9, "GB", "", 4, 2, at_most=True)
    yield beside_release(1_000_000, 100, 0.7, 1.5)


def category_counts() -> Figures:
    """11,000 generated messages in 2 categories, and in 1,000 beside version 1.0.0"""
    yield costs(11_000, 2).figure()
    yield costs(11_000, 1000).figure()
    yield beside_release(11_000, 1000, 3, 8)


def tagged_archive(messages: int) -> Path:
    """Generated mail, stored under the tags that it was given."""
    folder = generated(messages, 10) / "train"
    return write_archive({name: [f"X-Mailvane-Category: {name}\n".encode() + message
                                 for message in read_messages(path)]
                          for name, path in categories(folder).items()}, scratch())


def long_message(kilobytes: int) -> Path:
    path = scratch() / "message.eml"
    text = b"".join(newsgroups("test", "sci.space")["sci.space"])
    path.write_bytes(text[:kilobytes * 1000])
    return path


def commands() -> Figures:
    """the other commands, each on a small input and on one ten times as large"""
    model = product.default_model("20news")
    cases: list[tuple[str, str, int, int, Callable[[int], list[object]]]] = [
        ("eval", "messages", 1000, 1, lambda size: ["--replay", generated(size, 10) / "train"]),
        ("suggest", "messages", 1000, 1, lambda size: [generated(size, 10) / "train"]),
        ("report", "messages", 10_000, 3, lambda size: [tagged_archive(size)]),
        ("explain", "kB", 5, 20, lambda size: ["-m", model, long_message(size)]),
        ("filter", "kB", 5, 20, lambda size: ["-m", model]),
    ]
    for name, unit, small, rounds, arguments in cases:
        def trial(size: int) -> Callable[[], float]:
            command, stdin = product.command(name, *arguments(size)), long_message(size)
            return lambda: timed(command, stdin).wall

        less, more = medians(rounds, trial(small), trial(10 * small))
        yield Figure(f"{name.replace('eval', 'eval --replay')}, tenfold input", more / less,
                     "x the time", f"{less:.3g} s for {small:,} {unit}, {more:.3g} s for ten times")
