"""How often the verdicts are right, and whether Mailvane knows when they are not."""

import math
import random
import statistics
from pathlib import Path
from typing import Callable

from harness import peers, product
from harness.corpora import LABELLED, USERS, corpus, mail_by_category, newsgroups, write_archive
from harness.files import scratch
from harness.korean import korean_archives
from harness.mailboxes import DRAWS, svm_replay, without_inbox
from harness.product import options
from harness.report import Figure, Figures, print_table
from harness.tuned_svm import tuned_accuracy, tuned_macro_f1

GOALS = {"tickets": (74.5, 77.0), "banking77": (91.0, 92.5), "20news": (89.3, 90.5),
         "sogou5": (96.3, 97.3), "livedoor": (97.0, 97.8), "r-lists": (82.5, 85.0)}
IMCM_GOALS = {"20news": (80.0, 84.0), "sogou5": (93.0, 95.0)}
Peer = Callable[[peers.Words, peers.Words], float]
PEERS: dict[str, Peer] = {
    "tuned n-gram SVM": tuned_accuracy, "TF-IDF + LinearSVC": peers.svm_accuracy,
    "naive Bayes": peers.bayes_accuracy,
}
TIMED_PEERS: dict[str, dict[str, Peer]] = {"20news": {"fastText": peers.fasttext_accuracy}}
PARTS: dict[str, tuple[str, product.Fit]] = {
    "IMCM alone": ("imcm", None),
    "SR's table alone": ("sr", {"sr_solver": False}),
    "+ the ABCS solver": ("sr", None),
    "+ IMCM's votes": ("combined", {"context": False}),
    "+ context": ("combined", None),
}
PARTS_STEP = 500


def peer_score(peer: Peer, name: str) -> float:
    train, test = peers.corpus_words(f"{name}/train"), peers.corpus_words(f"{name}/test")
    return 100 * peers.remembered(peer, train, test)


def peer_scores(chosen: dict[str, Peer], name: str) -> str:
    return "" if options.alone else ", ".join(
        f"{label} {peer_score(peer, name):.2f}" for label, peer in chosen.items())


def accuracy() -> Figures:
    """accuracy on the labelled corpora, beside the peers"""
    for name in options.chosen(LABELLED):
        model, test = product.default_model(name), corpus(f"{name}/test")
        found = product.evaluate(model, test)
        yield Figure(f"accuracy, {name}", 100 * found["accuracy"], "%",
                     peer_scores(PEERS | TIMED_PEERS.get(name, {}), name), *GOALS[name])
        if name == "tickets":
            yield Figure(f"macro F1, {name}", 100 * found["macro_f1"], "%",
                         peer_scores({"tuned n-gram SVM": tuned_macro_f1}, name), 45, 52)
        if name in IMCM_GOALS:
            alone = product.evaluate(model, test, "imcm")["accuracy"]
            yield Figure(f"accuracy, {name}, IMCM alone", 100 * alone, "%", "", *IMCM_GOALS[name])


def part_accuracy(name: str, method: str, fit: product.Fit) -> str:
    if name == "enron":
        results = [product.replay(without_inbox(user), PARTS_STEP, method, fit)
                   for user in options.chosen(USERS)]
    else:
        model = product.train(corpus(f"{name}/train"), fit) if fit else product.default_model(name)
        results = [product.evaluate(model, corpus(f"{name}/test"), method)]
    return f"{100 * statistics.mean(found['accuracy'] for found in results):.1f}"


def svm_cell(name: str) -> str:
    if options.alone:
        return ""
    if name == "enron":
        shares = [svm_replay(user, PARTS_STEP) for user in options.chosen(USERS)]
        return f"{100 * statistics.mean(shares):.1f}"
    return f"{peer_score(tuned_accuracy, name):.1f}"


def parts() -> None:
    """what each part of the classifier earns"""
    print_table(f"Accuracy %; enron is replayed in steps of {PARTS_STEP}", [
        ["", *PARTS, "Tuned n-gram SVM"],
        *([name, *(part_accuracy(name, *part) for part in PARTS.values()), svm_cell(name)]
          for name in options.chosen(["enron", *LABELLED])),
    ])


def confidence() -> Figures:
    """calibration, coverage and precision on 20news"""
    found = product.evaluate(product.default_model("20news"), corpus("20news/test"))
    yield Figure("expected calibration error", found["calibration_error"], "", floor=0.04,
                 at_most=True, digits=3)
    yield Figure("tagged", 100 * found["coverage"], "%", floor=85)
    yield Figure("tags that are right", 100 * found["precision"], "%", floor=94)


def percent_unsure(model: Path, archive: Path) -> float:
    return 100 - product.percent_tagged(model, archive)


def unfamiliar() -> Figures:
    """the share of mail from no known category that is left unsure"""
    strange = write_archive(newsgroups("test", "talk.", "soc.", "alt."), scratch())
    for name, prefixes, merge in [
        ("comp.* and rec.*", ("comp.", "rec."), False),
        ("the same as two categories", ("comp.", "rec."), True),
        ("comp.graphics and rec.autos", ("comp.graphics", "rec.autos"), False),
    ]:
        mail = newsgroups("train", *prefixes)
        if merge:
            mail = {prefix[:-1]: sum(newsgroups("train", prefix).values(), [])
                    for prefix in prefixes}
        model = product.train(write_archive(mail, scratch()))
        own = percent_unsure(model, write_archive(newsgroups("test", *prefixes), scratch()))
        yield Figure(f"unsure of talk, soc and alt; {name}", percent_unsure(model, strange), "%",
                     f"and of {own:.1f}% of its own groups' test mail", floor=90)
    chinese = percent_unsure(product.default_model("20news"), corpus("sogou5/test"))
    yield Figure("unsure of sogou5; 20news", chinese, "%", floor=99)


def lead_over_svm(name: str, archives: list[Path], test: Path) -> Figure:
    ours = 100 * statistics.mean(
        product.evaluate(product.train(archive), test)["accuracy"] for archive in archives)
    if options.alone:
        return Figure(f"accuracy, {name}", ours, "%")
    plain, tuned = (
        100 * statistics.mean(
            peers.remembered(peer, peers.cut_words(archive), peers.cut_words(test))
            for archive in archives)
        for peer in [peers.svm_accuracy, tuned_accuracy])
    return Figure(f"lead over the plain SVM, {name}", ours - plain, "points",
                  f"accuracy {ours:.2f}%, TF-IDF + LinearSVC {plain:.2f}%, "
                  f"tuned n-gram SVM {tuned:.2f}%", floor=0)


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
    for name in options.chosen(["20news", "sogou5", "livedoor"]):
        for label, size in sizes.items():
            archives = [draw_archive(name, seed, size) for seed in range(DRAWS)]
            yield lead_over_svm(f"{name}, {label}", archives, corpus(f"{name}/test"))


def korean() -> Figures:
    """Korean, beside the linear SVM"""
    folder = korean_archives()
    yield lead_over_svm("Korean", [folder / "train"], folder / "test")
