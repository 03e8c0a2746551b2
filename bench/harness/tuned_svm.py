"""The strongest peer: a linear SVM on words, word pairs and letter runs, tuned for each archive."""

import email
import email.utils
import functools
import re
from typing import Any, NamedTuple

import numpy
from scipy import sparse  # type: ignore[import]
from sklearn.feature_extraction import text as vectorizers  # type: ignore[import]
from sklearn.metrics import f1_score  # type: ignore[import]
from sklearn.svm import LinearSVC  # type: ignore[import]

from harness.corpora import Mail
from harness.peers import Words

SETTINGS = [{"C": cost, "class_weight": balance}
            for cost in [0.15, 0.6] for balance in [None, "balanced"]]
RUN = 4


def words_and_pairs(text: str) -> list[str]:
    words = text.split()
    return words + [f"{first} {second}" for first, second in zip(words, words[1:])]


@functools.lru_cache(maxsize=100_000)
def runs_of(word: str) -> list[str]:
    if not word.isascii():
        return [*word, *(word[i:i + 2] for i in range(len(word) - 1))]
    marked = f"<{word}>"
    return [marked[i:i + RUN] for i in range(max(len(marked) - RUN + 1, 1))]


def letter_runs(text: str) -> list[str]:
    return [run for word in text.split() for run in runs_of(word)]


class Counts(NamedTuple):
    """Of the training mail and then of any mail to judge, which adds nothing to the vocabulary."""

    labels: Any
    blocks: list[Any]

    def vectors(self, learnt: int, end: int) -> Any:
        """A unit vector of sublinear TF-IDF for each block, side by side."""
        weighted = []
        for block in self.blocks:
            known = block[:end][:, block[:learnt].getnnz(axis=0) > 0]
            weights = vectorizers.TfidfTransformer(sublinear_tf=True).fit(known[:learnt])
            weighted.append(weights.transform(known))
        return sparse.hstack(weighted, format="csr")

    def fit(self, vectors: Any, learnt: int, setting: Any) -> Any:
        return LinearSVC(**setting, random_state=0).fit(vectors[:learnt], self.labels[:learnt])

    def predict(self, vectors: Any, learnt: int, setting: Any) -> Any:
        return self.fit(vectors, learnt, setting).predict(vectors[learnt:])

    def hits(self, vectors: Any, learnt: int, setting: Any) -> Any:
        return self.predict(vectors, learnt, setting) == self.labels[learnt:vectors.shape[0]]

    def tune(self, end: int) -> Any:
        """The setting that does best on the last fifth."""
        learnt = end * 4 // 5
        vectors = self.vectors(learnt, end)
        return max(SETTINGS, key=lambda setting: int(self.hits(vectors, learnt, setting).sum()))


def count(words: Words) -> Counts:
    return Counts(numpy.array(words.labels),
                  [vectorizers.CountVectorizer(analyzer=terms).fit_transform(words.texts)
                   for terms in [words_and_pairs, letter_runs]])


def fit(train: Words) -> None:
    counts, size = count(train), len(train.texts)
    counts.fit(counts.vectors(size, size), size, counts.tune(size))


def predictions(train: Words, test: Words) -> Any:
    counts = count(Words(train.labels + test.labels, train.texts + test.texts))
    learnt = len(train.texts)
    vectors = counts.vectors(learnt, len(counts.labels))
    return counts.predict(vectors, learnt, counts.tune(learnt))


def tuned_accuracy(train: Words, test: Words) -> float:
    return float((predictions(train, test) == test.labels).mean())


def tuned_macro_f1(train: Words, test: Words) -> float:
    return float(f1_score(test.labels, predictions(train, test), labels=sorted(set(test.labels)),
                          average="macro"))


def dated_words(mail: Mail) -> Words:
    """Plain English mail by date: the Subject, the body, and each address as a word of its own."""
    examples = []
    for category, messages in mail.items():
        for message in map(email.message_from_bytes, messages):
            people = " ".join(message.get(header, "") for header in ["From", "To", "Cc"])
            text = f"{message.get('Subject', '')} {message.get_payload()}"
            words = re.findall(r"\w+", text) + re.findall(r"[^\s,<]+@[^\s,>]+", people)
            date = email.utils.parsedate_to_datetime(str(message["Date"])).timestamp()
            examples.append((date, " ".join(words).lower(), category))
    examples.sort()
    return Words([label for _, _, label in examples], [text for _, text, _ in examples])


def replay_accuracy(words: Words, step: int) -> float:
    """As `eval --replay` judges. The setting is chosen again each time that the mail doubles."""
    counts, total = count(words), len(words.texts)
    tuned_on = right = judged = 0
    for learnt in range(step, total, step):
        if learnt >= 2 * tuned_on:
            setting, tuned_on = counts.tune(learnt), learnt
        end = min(learnt + step, total)
        right += int(counts.hits(counts.vectors(learnt, end), learnt, setting).sum())
        judged += int(numpy.isin(counts.labels[learnt:end], counts.labels[:learnt]).sum())
    return right / judged
