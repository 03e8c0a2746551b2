"""The other classifiers. Those that cannot read mail are given words that are already cut."""

import functools
import os
import random
from pathlib import Path
from typing import Any, Callable, NamedTuple

from sklearn.datasets import dump_svmlight_file  # type: ignore[import]
from sklearn.feature_extraction import text as vectorizers  # type: ignore[import]
from sklearn.naive_bayes import MultinomialNB  # type: ignore[import]
from sklearn.pipeline import make_pipeline  # type: ignore[import]
from sklearn.svm import LinearSVC  # type: ignore[import]

from harness import product
from harness.corpora import categories, corpus, mail_by_category, write_mbox
from harness.files import cached, cached_value, digest, scratch
from harness.support import run
from harness.usage import timed

ZONES = ["subject", "headers", "body", "quoted", "signature"]
DIMENSIONS = 20  # of fastText, whose default of 100 is slower


class Words(NamedTuple):
    labels: list[str]
    texts: list[str]  # a message's words, with spaces between


@functools.cache
def cut_words(archive: Path) -> Words:
    """The words that Mailvane itself sees, without punctuation, in a shuffled order."""
    examples = []
    for category, path in categories(archive).items():
        for message in product.json_lines("terms", path):
            words = (word for zone in ZONES for word in message[zone])
            examples.append((category, " ".join(w for w in words if len(w) > 1 or w.isalnum())))
    random.Random(0).shuffle(examples)
    return Words([label for label, _ in examples], [text for _, text in examples])


def corpus_words(split: str) -> Words:
    return cut_words(corpus(split))


def remembered(peer: Callable[[Words, Words], float], train: Words, test: Words) -> float:
    """A peer's accuracy, which is worked out again whenever Mailvane cuts other words."""
    name = f"{peer.__name__}-{digest(train, test)}"
    return float(cached_value(name, lambda: peer(train, test)))


def tf_idf() -> Any:
    return vectorizers.TfidfVectorizer(analyzer=str.split, sublinear_tf=True)


def fit_svm(train: Words) -> Any:
    svm = LinearSVC(class_weight="balanced", random_state=0)
    return make_pipeline(tf_idf(), svm).fit(train.texts, train.labels)


def svm_accuracy(train: Words, test: Words) -> float:
    return float(fit_svm(train).score(test.texts, test.labels))


def bayes_accuracy(train: Words, test: Words) -> float:
    bayes = make_pipeline(vectorizers.CountVectorizer(analyzer=str.split), MultinomialNB(alpha=0.1))
    return float(bayes.fit(train.texts, train.labels).score(test.texts, test.labels))


def liblinear_predictions(train: Words, test: Words) -> list[str]:
    """LIBLINEAR's own programs with their defaults, on TF-IDF."""
    folder = scratch()
    names = sorted(set(train.labels))
    weights = tf_idf().fit(train.texts)
    for file, words in [("train", train), ("test", test)]:
        numbers = [names.index(label) for label in words.labels]
        dump_svmlight_file(weights.transform(words.texts), numbers, str(folder / file),
                           zero_based=False)
    run("liblinear-train", "train", "model", cwd=folder)
    run("liblinear-predict", "test", "model", "predictions", cwd=folder)
    return [names[int(number)] for number in (folder / "predictions").read_text().split()]


def write_lines(lines: list[str]) -> Path:
    path = scratch() / "lines"
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def fasttext_model(words: Words) -> Path:
    def make(folder: Path) -> None:
        lines = write_lines([f"__label__{label} {text}" for label, text in zip(*words)])
        timed(["fasttext", "supervised", "-input", lines, "-output", folder / "model",
               "-dim", DIMENSIONS, "-epoch", 50, "-lr", 1.0, "-thread", os.cpu_count()])
        (folder / "model.vec").unlink()

    return cached(f"fasttext-{DIMENSIONS}-{digest(words)}", make) / "model.bin"


def fasttext_accuracy(train: Words, test: Words) -> float:
    found = run("fasttext", "predict", fasttext_model(train), write_lines(test.texts)).stdout
    labels = str(found).replace("__label__", "").split("\n")
    return sum(label == truth for label, truth in zip(labels, test.labels)) / len(test.labels)


def two_classes() -> tuple[list[bytes], list[bytes]]:
    """20news's training mail in two halves, for the spam filters."""
    groups = list(mail_by_category("20news/train").values())
    return sum(groups[:10], []), sum(groups[10:], [])


def bogofilter() -> list[object]:
    """The command, with a word list learnt from the same mail as our 20news model."""
    def make(folder: Path) -> None:
        box = scratch() / "mbox"
        for option, mail in zip(["-s", "-n"], two_classes()):
            write_mbox(box, mail)
            timed(["bogofilter", "-C", "-d", folder, "-M", option], box)

    return ["bogofilter", "-C", "-d", cached("bogofilter", make)]
