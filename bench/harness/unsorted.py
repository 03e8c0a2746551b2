"""Starting from an unsorted pile, with a few labels or none."""

import functools
import itertools
import random
import shutil
import statistics
from pathlib import Path
from typing import Any, Optional

from sklearn.cluster import KMeans  # type: ignore[import]
from sklearn.decomposition import TruncatedSVD  # type: ignore[import]
from sklearn.linear_model import LogisticRegression  # type: ignore[import]
from sklearn.metrics import normalized_mutual_info_score  # type: ignore[import]
from sklearn.preprocessing import normalize  # type: ignore[import]
from sklearn.semi_supervised import SelfTrainingClassifier  # type: ignore[import]

from harness import peers, product
from harness.corpora import (LABELLED, Mail, categories, corpus, message_files, read_messages,
                             write_archive)
from harness.files import cached_value, digest, scratch
from harness.generator import generated
from harness.mailboxes import DRAWS
from harness.product import options
from harness.report import Figure, Figures
from harness.usage import timed, timed_with_peak

ACCURACY_GOALS = {"20news": (78.0, 83.0), "sogou5": (91.5, 94.0), "livedoor": (87.0, 91.0)}
GROUP_GOALS = {"20news": (0.63, 0.72), "sogou5": (0.66, 0.80)}
LABELS = 200
ROUNDS = 4


@functools.cache
def training_mail(name: str) -> Mail:
    """A list's folder holds a mailbox for each month."""
    return {
        category: [message for box in sorted(path.glob("*.txt")) or [path]
                   for message in read_messages(box)]
        for category, path in categories(corpus(f"{name}/train")).items()
    }


def draw(name: str, size: int, seed: int, wanted: Optional[list[str]] = None) -> Path:
    chance = random.Random(seed)
    return write_archive({
        category: chance.sample(messages, min(size, len(messages)))
        for category, messages in training_mail(name).items() if not wanted or category in wanted
    }, scratch())


def train_with_pile(archive: Path, name: str) -> Path:
    """The pile is all of train/: the trainer passes over the messages that have labels."""
    model = scratch() / "model"
    product.json_lines("train", "-c", product.configuration(None), "-m", model,
                       "--unsorted", corpus(f"{name}/train"), archive)
    return model


def accuracy(model: Path, name: str) -> float:
    return float(100 * product.evaluate(model, corpus(f"{name}/test"))["accuracy"])


@functools.cache
def accuracies(name: str, size: int) -> tuple[float, float]:
    """Without the pile, and with it."""
    archives = [draw(name, size, seed) for seed in range(DRAWS)]
    return (statistics.mean(accuracy(product.train(one), name) for one in archives),
            statistics.mean(accuracy(train_with_pile(one, name), name) for one in archives))


def lsi(texts: list[str], axes: int) -> Any:
    """A function from texts to unit rows. The first axis is little more than the mean."""
    weights = peers.tf_idf().set_params(min_df=3).fit(texts)
    svd = TruncatedSVD(axes + 1, random_state=0).fit(weights.transform(texts))
    return lambda more: normalize(svd.transform(weights.transform(more))[:, 1:])


def self_training_peer(name: str) -> float:
    pile, test = peers.corpus_words(f"{name}/train"), peers.corpus_words(f"{name}/test")

    def measure() -> float:
        place = lsi(pile.texts, 150)
        points, test_points = place(pile.texts), place(test.texts)
        names = sorted(set(pile.labels))
        scores = []
        for seed in range(DRAWS):
            labelled = peers.cut_words(draw(name, 10, seed))
            learner = SelfTrainingClassifier(LogisticRegression(C=10, max_iter=300),
                                             criterion="k_best", k_best=len(points) // 10)
            learner.fit([*place(labelled.texts), *points],
                        [*map(names.index, labelled.labels), *[-1] * len(points)])
            scores.append(learner.score(test_points, [*map(names.index, test.labels)]))
        return float(100 * statistics.mean(scores))

    return float(cached_value(f"self-training-{digest(pile, test)}", measure))


def few_labels() -> Figures:
    """ten labels a category and an unsorted pile, beside scikit-learn's self-training"""
    for name in options.chosen(list(ACCURACY_GOALS)):
        without, with_pile = accuracies(name, 10)
        peer = "" if options.alone else f", self-training on LSI {self_training_peer(name):.2f}"
        yield Figure(f"accuracy, {name}", with_pile, "%", f"without the pile {without:.2f}{peer}",
                     *ACCURACY_GOALS[name])


def no_harm() -> Figures:
    """what adding an unsorted pile loses, on every corpus"""
    for name, size in itertools.product(options.chosen(LABELLED), [10, 50, 200]):
        without, with_pile = accuracies(name, size)
        yield Figure(f"loss, {name}, {size} a category", without - with_pile, "points",
                     f"from {without:.2f}% to {with_pile:.2f}%", 1, 0, at_most=True)


def foreign() -> Figures:
    """the tags on topics that are in the pile and have no folder"""
    groups = categories(corpus("20news/test"))
    shares: dict[bool, list[float]] = {True: [], False: []}
    for seed in range(DRAWS):
        known = random.Random(seed).sample(list(groups), len(groups) // 2)
        model = train_with_pile(draw("20news", 10, seed, known), "20news")
        for group, path in groups.items():
            shares[group in known].append(product.percent_tagged(model, path))
    yield Figure("tagged, of the ten groups without labels", statistics.mean(shares[False]), "%",
                 f"and {statistics.mean(shares[True]):.1f}% of the ten with them", 20, 10,
                 at_most=True)


def k_means_peer(name: str, count: int) -> float:
    pile = peers.corpus_words(f"{name}/train")

    def measure() -> float:
        points = lsi(pile.texts, 2 * count + 10)(pile.texts)
        found = KMeans(count, n_init=10, random_state=0).fit_predict(points)
        return float(normalized_mutual_info_score(pile.labels, found))

    return float(cached_value(f"k-means-{digest(pile)}", measure))


def groups() -> Figures:
    """how well `suggest` finds the true topics, beside scikit-learn's k-means"""
    for name in options.chosen(list(GROUP_GOALS)):
        pile = corpus(f"{name}/train")
        count = len(categories(pile))
        found = {source: number
                 for number, group in enumerate(product.json_lines("suggest", "--groups", count,
                                                                   pile))
                 for source in group["sources"]}
        sources = [verdict["source"] for verdict in product.json_lines("terms", pile)]
        truths = [Path(source).relative_to(pile).parts[0].split(":")[0] for source in sources]
        score = normalized_mutual_info_score(truths, [found.get(one, -1) for one in sources])
        peer = "" if options.alone else f"k-means on LSI {k_means_peer(name, count):.3f}"
        yield Figure(f"normalised mutual information, {name}", score, "", peer, *GROUP_GOALS[name],
                     digits=3)


def label_suggestions(archive: Path, count: int, *arguments: object) -> None:
    """Files each group's first example, then each one's second, and so on."""
    found = product.json_lines("suggest", "--examples", 10, *arguments, corpus("20news/train"))
    sources = itertools.chain(*itertools.zip_longest(*(group["examples"] for group in found)))
    copies = {Path(one): archive.joinpath(*Path(one).parts[-2:]) for one in sources if one}
    for source in [source for source, copy in copies.items() if not copy.exists()][:count]:
        copies[source].parent.mkdir(exist_ok=True)
        shutil.copy(source, copies[source])


def chosen_labels() -> Figures:
    """200 labels on the messages of 20news that `suggest` chooses, in four rounds"""
    archive = scratch()
    label_suggestions(archive, LABELS // ROUNDS, "--groups", LABELS // ROUNDS)
    for _ in range(ROUNDS - 1):
        label_suggestions(archive, LABELS // ROUNDS, "-m", train_with_pile(archive, "20news"))
    random_mail: dict[str, list[bytes]] = {}
    for file in message_files("20news/train")[:LABELS]:
        random_mail.setdefault(file.parent.name, []).append(file.read_bytes())
    chance = accuracy(train_with_pile(write_archive(random_mail, scratch()), "20news"), "20news")
    yield Figure("accuracy", accuracy(train_with_pile(archive, "20news"), "20news"), "%",
                 f"with as many labels on random messages {chance:.2f}", 80, 85)


def large_pile() -> Figures:
    """100,000 generated messages as a pile, against training on them with their labels"""
    pile = generated(100_000, 10) / "train"
    few = write_archive({category: read_messages(path)[:10]
                         for category, path in categories(pile).items()}, scratch())
    model = scratch() / "model"
    labelled = timed(product.command("train", "-m", scratch() / "model", pile)).wall
    commands: dict[str, list[object]] = {
        "train --unsorted": ["train", "-m", model, "--unsorted", pile, few],
        "suggest": ["suggest", pile],
        "suggest -m": ["suggest", "-m", model, pile],
    }
    for name, arguments in commands.items():
        usage, peak = timed_with_peak(product.command(*arguments))
        yield Figure(f"{name}, time against training", usage.wall / labelled, "times",
                     f"{usage.wall:.1f} s against {labelled:.1f} s", 3, at_most=True)
        yield Figure("  peak memory", peak / 1e9, "GB", floor=2, at_most=True)
