"""People's own folders: replayed in order of date, partly filed, small, or flooded."""

import functools
import random
import statistics
from pathlib import Path
from typing import Any

from harness import product, tuned_svm
from harness.corpora import (
    USERS, Mail, corpus, filed_mail, mail_by_category, newsgroups, write_archive,
)
from harness.files import cached_value, digest, scratch
from harness.product import options
from harness.report import Figure, Figures

STEP, INBOX_STEP = 100, 300
FOLDER_SETS = [("sci.space", "rec.autos", "rec.sport.hockey"),
               ("sci.med", "rec.motorcycles", "rec.sport.baseball"),
               ("comp.graphics", "sci.crypt", "rec.sport.hockey")]
FLOODED = "sci.med"
FLOOD_NEIGHBOURS = ("comp.graphics", "comp.windows.x", "misc.forsale", "rec.autos",
                    "rec.sport.hockey", "sci.space", "talk.politics.guns")
NOTICES = 10_000
DRAWS = 3


@functools.cache
def without_inbox(user: str) -> Path:
    return write_archive(filed_mail(user), scratch())


def svm_replay(user: str, step: int = STEP) -> float:
    words = tuned_svm.dated_words(filed_mail(user))
    return float(cached_value(f"replay-{step}-{digest(words)}",
                              lambda: tuned_svm.replay_accuracy(words, step)))


def beside_svm(users: list[str]) -> str:
    if options.alone:
        return ""
    return f"; tuned n-gram SVM {100 * statistics.mean(map(svm_replay, users)):.2f}"


def replay() -> Figures:
    """enron's folders without the inbox, replayed in steps of 100"""
    users, results = options.chosen(USERS), []
    for user in users:
        results.append(found := product.replay(without_inbox(user), STEP))
        yield Figure(f"accuracy, {user}", 100 * found["accuracy"], "%",
                     f"{found['coverage']:.1%} tagged at {found['precision']:.1%}; calibration "
                     f"error {found['calibration_error']:.3f}{beside_svm([user])}")

    def mean(key: str) -> float:
        return 100 * statistics.mean(float(found[key]) for found in results)

    yield Figure("mean accuracy", mean("accuracy"), "%",
                 f"{len(users)} of {len(USERS)} users{beside_svm(users)}", 75, 78)
    yield Figure("mean share tagged", mean("coverage"), "%", "", 55, 65)
    yield Figure("mean precision", mean("precision"), "%", "", 90, 92)


def partly_filed(user: str) -> Path:
    """The third to seventh largest folders stay, and the mail of the others is in the inbox."""
    mail = filed_mail(user)
    kept = sorted(mail, key=lambda name: -len(mail[name]))[2:7]
    rest = [message for name in mail if name not in kept for message in mail[name]]
    return write_archive({"INBOX": rest, **{name: mail[name] for name in kept}}, scratch())


def filing_counts(found: Any) -> list[float]:
    """Inbox mail, its tags, filed mail, its tags, and the right ones. New folders count too."""
    inbox, filed, replayed = found["inbox"]["messages"], found["messages"], found["replay"]
    return [inbox, inbox * found["inbox"]["filed_away"], filed + replayed["new_folder"],
            filed * found["coverage"] + replayed["new_folder_tagged"], filed * found["filed_right"]]


def inbox() -> Figures:
    """enron with five folders a user and the rest in the inbox, replayed in steps of 300"""
    counts = [filing_counts(product.replay(partly_filed(user), INBOX_STEP))
              for user in options.chosen(USERS)]
    left, left_tagged, filed, filed_tagged, right = map(sum, zip(*counts))
    yield Figure("inbox mail filed away", 100 * left_tagged / left, "%",
                 f"of {left:,} messages", 3, 1.5, at_most=True)
    yield Figure("folder mail filed right", 100 * right / filed, "%",
                 f"of {filed:,} messages", 42, 55)
    yield Figure("precision", 100 * right / max(left_tagged + filed_tagged, 1), "%", "", 87, 93)


def sample(mail: Mail, size: int, seed: int = 0) -> dict[str, list[bytes]]:
    chance = random.Random(seed)
    return {name: chance.sample(messages, size) for name, messages in mail.items()}


def modest() -> Figures:
    """three small folders of 20news and no inbox, against talk.*; three sets, drawn thrice"""
    foreign = write_archive(newsgroups("test", "talk."), scratch())
    own = [write_archive(newsgroups("test", *names), scratch()) for names in FOLDER_SETS]
    pools = [newsgroups("train", *names) for names in FOLDER_SETS]
    for size, most_foreign, least_own, own_target in [(10, 15, 20, 50), (30, 15, 60, 80),
                                                      (100, 12, 75, 90)]:
        models = [product.train(write_archive(sample(pool, size, seed), scratch()))
                  for seed in range(DRAWS) for pool in pools]
        yield Figure(f"foreign mail tagged, {size} a folder",
                     statistics.mean(product.percent_tagged(model, foreign) for model in models),
                     "%", "", most_foreign, 5, at_most=True)
        yield Figure(f"own mail tagged, {size} a folder",
                     statistics.mean(map(product.percent_tagged, models, own * DRAWS)),
                     "%", "", least_own, own_target)


def notice(chance: random.Random) -> bytes:
    return (b"From: Cron Daemon <root@host.example.test>\n"
            b"Subject: Cron <root@host> /usr/local/bin/backup\n\n"
            b"backup %d finished: %d files, %d bytes in %d seconds\n"
            % tuple(chance.randrange(10 ** digits) for digits in [6, 5, 9, 3]))


def flood() -> Figures:
    """10,000 cron notices in one of eight folders of 200"""
    chance = random.Random(0)
    clean = sample(newsgroups("train", FLOODED, *FLOOD_NEIGHBOURS), 200)
    flooded = {**clean, FLOODED: clean[FLOODED] + [notice(chance) for _ in range(NOTICES)]}
    test = write_archive(newsgroups("test", FLOODED), scratch())
    before, after = (
        product.percent_tagged(product.train(write_archive(mail, scratch())), test, FLOODED)
        for mail in [clean, flooded])
    yield Figure("loss in that folder's real mail tagged right", before - after, "points",
                 f"{before:.1f}% without the notices, {after:.1f}% with them", 5, 1, at_most=True)


def addressed(split: str, desk: str = "") -> Path:
    """20news as sent to each category's own list, or all to one desk."""
    return write_archive({
        name: [f"To: {desk or name}@example.test\nList-Id: <{desk or name}.example.test>\n".encode()
               + message for message in messages]
        for name, messages in mail_by_category(f"20news/{split}").items()}, scratch())


def crutch() -> Figures:
    """20news with To and List-Id naming the category in train/, and one desk in test/"""
    plain = product.evaluate(product.default_model("20news"), corpus("20news/test"))
    found = product.evaluate(product.train(addressed("train")), addressed("test", "desk"))
    for key, floor in [("accuracy", 0.5), ("coverage", 3)]:
        yield Figure(f"loss of {key}", 100 * (plain[key] - found[key]), "points",
                     f"{plain[key]:.2%} without those headers, {found[key]:.2%} with them",
                     floor, 0, at_most=True)
