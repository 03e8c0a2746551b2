"""How often the verdicts are right, and whether Mailvane knows when they are not."""

import math
import random
import statistics
from pathlib import Path
from typing import Callable, Iterable

from harness import peers, product
from harness.corpora import LABELLED, corpus, mail_by_category, write_archive
from harness.files import cached_value, scratch
from harness.korean import korean_archives
from harness.report import Figure, Figures

GOALS = {"20news": (89.0, 90.0), "sogou5": (96.5, 97.3), "livedoor": (96.5, 97.5),
         "r-lists": (81.0, 84.0)}
IMCM_GOALS = {"20news": (80.0, 84.0), "sogou5": (93.0, 95.0)}
DRAWS = 3


def peer_accuracies(name: str) -> str:
    def compute() -> dict[str, float]:
        train, test = peers.corpus_words(f"{name}/train"), peers.corpus_words(f"{name}/test")
        return {"TF-IDF + LinearSVC": peers.svm_accuracy(train, test),
                "naive Bayes": peers.bayes_accuracy(train, test),
                "fastText": peers.fasttext_accuracy(name)}

    found = cached_value(f"accuracy-{name}", compute)
    return ", ".join(f"{peer} {100 * share:.2f}" for peer, share in found.items())


def accuracy() -> Figures:
    """accuracy on the four labelled corpora, beside the peers"""
    for name in LABELLED:
        model, test = product.default_model(name), corpus(f"{name}/test")
        yield Figure(f"accuracy, {name}", 100 * product.evaluate(model, test)["accuracy"], "%",
                     peer_accuracies(name), *GOALS[name])
        if name in IMCM_GOALS:
            alone = product.evaluate(model, test, "imcm")["accuracy"]
            yield Figure(f"accuracy, {name}, IMCM alone", 100 * alone, "%", "", *IMCM_GOALS[name])


def confidence() -> Figures:
    """calibration, coverage and precision on 20news"""
    found = product.evaluate(product.default_model("20news"), corpus("20news/test"))
    yield Figure("expected calibration error", found["calibration_error"], "", floor=0.04,
                 at_most=True, digits=3)
    yield Figure("tagged", 100 * found["coverage"], "%", floor=85)
    yield Figure("tags that are right", 100 * found["precision"], "%", floor=94)


def groups(split: str, *prefixes: str) -> dict[str, list[bytes]]:
    mail = mail_by_category(f"20news/{split}")
    return {name: messages for name, messages in mail.items() if name.startswith(prefixes)}


def percent_unsure(model: Path, archive: Path) -> float:
    verdicts = product.json_lines("classify", "-m", model, archive)
    return 100 * statistics.mean(verdict["category"] is None for verdict in verdicts)


def unfamiliar() -> Figures:
    """the share of mail from no known category that is left unsure"""
    strange = write_archive(groups("test", "talk.", "soc.", "alt."), scratch())
    for name, prefixes, merge in [
        ("comp.* and rec.*", ("comp.", "rec."), False),
        ("the same as two categories", ("comp.", "rec."), True),
        ("comp.graphics and rec.autos", ("comp.graphics", "rec.autos"), False),
    ]:
        mail = groups("train", *prefixes)
        if merge:
            mail = {prefix[:-1]: sum(groups("train", prefix).values(), []) for prefix in prefixes}
        model = product.train(write_archive(mail, scratch()))
        own = percent_unsure(model, write_archive(groups("test", *prefixes), scratch()))
        yield Figure(f"unsure of talk, soc and alt; {name}", percent_unsure(model, strange), "%",
                     f"and of {own:.1f}% of its own groups' test mail", floor=90)
    chinese = percent_unsure(product.default_model("20news"), corpus("sogou5/test"))
    yield Figure("unsure of sogou5; 20news", chinese, "%", floor=99)


def lead_over_svm(name: str, archives: Iterable[Path], test: Path, words: peers.Words) -> Figure:
    results = [(product.evaluate(product.train(archive), test)["accuracy"],
                peers.svm_accuracy(peers.cut_words(archive), words)) for archive in archives]
    ours, theirs = (100 * statistics.mean(column) for column in zip(*results))
    return Figure(f"lead over the SVM, {name}", ours - theirs, "points",
                  f"accuracy {ours:.2f}%, TF-IDF + LinearSVC {theirs:.2f}%", floor=0)


def draw_archive(name: str, seed: int, size: Callable[[float], int]) -> Path:
    """`size` is given each category's place, from 0 to 1, in a random order."""
    chance = random.Random(seed)
    mail = mail_by_category(f"{name}/train")
    drawn = {
        category: chance.sample(mail[category],
                                min(size(place / (len(mail) - 1)), len(mail[category])))
        for place, category in enumerate(chance.sample(list(mail), len(mail)))
    }
    return write_archive(drawn, scratch())


def scarce() -> Figures:
    """few examples, and very uneven categories, beside the linear SVM"""
    sizes: dict[str, Callable[[float], int]] = {
        "10 a category": lambda place: 10,
        "50 a category": lambda place: 50,
        "10 to 600 a category": lambda place: round(10 * math.pow(60, place)),
    }
    for name in ["20news", "sogou5", "livedoor"]:
        for label, size in sizes.items():
            archives = (draw_archive(name, seed, size) for seed in range(DRAWS))
            yield lead_over_svm(f"{name}, {label}", archives, corpus(f"{name}/test"),
                                peers.corpus_words(f"{name}/test"))


def korean() -> Figures:
    """Korean, beside the linear SVM"""
    folder = korean_archives()
    yield lead_over_svm("Korean", [folder / "train"], folder / "test",
                        peers.cut_words(folder / "test"))
