"""The experiments of the two papers, run through the `fit` settings. Tables are in Markdown."""

import functools
import random
from pathlib import Path
from typing import Optional, Sequence

from scipy.stats import binomtest  # type: ignore[import]
from sklearn.metrics import precision_recall_fscore_support  # type: ignore[import]

from harness import peers, product
from harness.corpora import categories, corpus, mail_by_category, write_archive
from harness.files import OUTPUT, scratch
from harness.plot import stem_plot
from harness.report import print_table

IMCM = {"weighting": "counts", "imcm_rank": 128, "imcm_topic_count": 2}
VOTES = [5, 10, 15, 20]
PAPER_VOCABULARY = 6215
SPARSE_STEPS = 3
STOP_WORDS = 100

Scores = dict[str, tuple[float, float]]  # precision and recall by category


def imcm_scores(votes: int, unit_rows: bool) -> Scores:
    model = product.train(corpus("sogou5/train"),
                          {**IMCM, "imcm_votes": votes, "imcm_unit_rows": unit_rows})
    found = product.evaluate(model, corpus("sogou5/test"), "imcm")["categories"]
    return {name: (score["precision"], score["recall"]) for name, score in found.items()}


def liblinear_scores() -> Scores:
    train, test = peers.corpus_words("sogou5/train"), peers.corpus_words("sogou5/test")
    names = sorted(set(test.labels))
    precisions, recalls, _, _ = precision_recall_fscore_support(
        test.labels, peers.liblinear_predictions(train, test), labels=names)
    return dict(zip(names, zip(precisions, recalls)))


def imcm_paper() -> None:
    """the IMCM paper: precision and recall on sogou5 by K, beside LIBLINEAR"""
    svm = liblinear_scores()
    for form, unit_rows in [("as the paper has it", False), ("with unit rows", True)]:
        columns = [*(imcm_scores(votes, unit_rows) for votes in VOTES), svm]
        for scores in columns:
            precisions, recalls = zip(*(scores[name] for name in categories(corpus("sogou5/test"))))
            scores["Mean"] = (sum(precisions) / len(precisions), sum(recalls) / len(recalls))
        print_table(f"Precision / recall % on sogou5: IMCM on counts, k = 128, {form}", [
            ["Category", *(f"K = {votes}" for votes in VOTES), "LIBLINEAR"],
            *([name, *(f"{100 * scores[name][0]:.1f} / {100 * scores[name][1]:.1f}"
                       for scores in columns)] for name in svm),
        ])


@functools.cache
def sr_model(vocabulary: int, rule: str, steps: int) -> Path:
    return product.train(corpus("20news/train"), {
        "weighting": "counts", "vocabulary": vocabulary, "sr_whole_dictionary": True,
        "sr_rule": rule, "sr_sparse_steps": steps, "stop_words": STOP_WORDS})


def test_sample(size: Optional[int]) -> Path:
    if size is None:
        return corpus("20news/test")
    every = [(name, message) for name, mail in mail_by_category("20news/test").items()
             for message in mail]
    drawn: dict[str, list[bytes]] = {}
    for name, message in random.Random(0).sample(every, min(size, len(every))):
        drawn.setdefault(name, []).append(message)
    return write_archive(drawn, scratch())


@functools.cache
def successes(test: Path, method: str, vocabulary: int, rule: str, steps: int) -> list[bool]:
    model = sr_model(vocabulary, rule, steps)
    verdicts = product.json_lines("classify", "-m", model, "--method", method, test)
    truths = (Path(verdict["source"]).relative_to(test).parts[0] for verdict in verdicts)
    return [verdict["best"] == truth.partition(".mbox")[0]
            for verdict, truth in zip(verdicts, truths)]


def percent(outcomes: Sequence[bool]) -> str:
    return f"{100 * sum(outcomes) / len(outcomes):.1f}"


def sweep_row(test: Path, vocabulary: int) -> list[str]:
    """With McNemar's exact test."""
    sr, nb = (successes(test, method, vocabulary, "l2", SPARSE_STEPS) for method in ["sr", "nb"])
    only_sr, only_nb = (list(zip(sr, nb)).count(pair) for pair in [(True, False), (False, True)])
    chance = binomtest(only_sr, only_sr + only_nb).pvalue if only_sr + only_nb else 1
    return [f"{vocabulary:,}", percent(sr), percent(nb), str(only_sr), str(only_nb),
            f"{chance:.2g}"]


def plot_beta() -> None:
    category, mail = random.Random(0).choice(list(mail_by_category("20news/test").items()))
    message = scratch() / "message.eml"
    message.write_bytes(random.Random(0).choice(mail))
    model = sr_model(PAPER_VOCABULARY, "l2", SPARSE_STEPS)
    [found] = product.json_lines("explain", "--all", "-m", model, "--method", "sr", message)
    exemplars = sorted(found["exemplars"], key=lambda item: (item["category"], item["source"]))
    beta = [item["coefficient"] for item in exemplars]
    (OUTPUT / "beta.svg").write_text(stem_plot(
        f"β over {len(beta):,} training messages, for a test message from {category} (red)",
        beta, [item["category"] == category for item in exemplars]))
    large = sum(abs(value) > 0.035 for value in beta)
    print(f"\nβ is plotted in {OUTPUT / 'beta.svg'}; {large} of {len(beta):,} pass ±0.035.")


def sr_paper(sample: Optional[int]) -> None:
    """the SR paper on 20news: tables 1 and 2, the vocabulary sweep and the plot of β"""
    test = test_sample(sample)

    def accuracy(method: str, rule: str = "l2", steps: int = SPARSE_STEPS) -> str:
        return percent(successes(test, method, PAPER_VOCABULARY, rule, steps))

    where = f"{sample:,} of 20news's test messages" if sample else "20news"
    print_table(f"Table 1: accuracy % on {where}, {PAPER_VOCABULARY:,} words, l2 support", [
        ["Method", "Paper", "Mailvane"],
        ["No sparseness constraint", "78.6", accuracy("sr", steps=0)],
        ["Sparseness constraint", "78.8", accuracy("sr")],
    ])
    print_table("Table 2: by decision rule", [
        ["Decision", "Paper", "Mailvane"],
        ["Naive Bayes", "77.9", accuracy("nb")],
        ["Maximum support", "77.2", accuracy("sr", "max")],
        ["Maximum l2 support", "78.8", accuracy("sr")],
        ["Minimum residual", "55.5", accuracy("sr", "residual")],
        ["Signed support", "", accuracy("sr", "signed")],
    ])
    plot_beta()
    print_table("By vocabulary size", [
        ["Words", "SR", "Naive Bayes", "Only SR right", "Only Bayes right", "McNemar's p"],
        *(sweep_row(test, vocabulary) for vocabulary in range(1000, 10_001, 1000)),
    ])
