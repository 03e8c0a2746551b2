"""The speed of `classify`, `train` and `filter`."""

import base64
import email
import email.policy
import functools
import time
from pathlib import Path

from harness import peers, product, tuned_svm
from harness.corpora import all_mail, as_one_mbox, corpus, message_files, one_message
from harness.files import cached, scratch
from harness.report import Figure, Figures
from harness.support import BUILD, run
from harness.usage import MEGABYTE, medians, timed, timed_with_peak

ROUNDS = 5
BOGOFILTER_UNSURE = 2  # its exit status is its verdict


def per_message(ours: float, peer: str, theirs: float) -> str:
    return (f"{ours * 1e6:.1f} µs of CPU a message, {peer} {theirs * 1e6:.1f}; "
            "start-up and model loading subtracted from both")


def fasttext() -> Figures:
    """`classify` on raw 20news, beside fastText on ready-cut words"""
    texts = peers.corpus_words("20news/test").texts
    every, first = peers.write_lines(texts), peers.write_lines(texts[:1])
    predict = ["fasttext", "predict", peers.fasttext_model(peers.corpus_words("20news/train"))]

    def peer_cpu() -> float:
        return (timed([*predict, every]).cpu - timed([*predict, first]).cpu) / (len(texts) - 1)

    our_cpu = functools.partial(
        product.classify_cpu, product.default_model("20news"), as_one_mbox("20news/test"),
        len(texts), one_message("20news/test"))
    ours, theirs = medians(ROUNDS, our_cpu, peer_cpu)
    yield Figure(f"classify 20news / fastText, {peers.DIMENSIONS} dimensions", theirs / ours,
                 "x as fast", per_message(ours, "fastText", theirs), 1.6, 2.5)


def bogofilter() -> Figures:
    """`classify` on mixed-mail, beside bogofilter -b"""
    files = sorted(map(str, message_files("mixed-mail")))
    every, first = peers.write_lines(files), peers.write_lines(files[:1])
    bulk = [*peers.bogofilter(), "-b", "-t"]

    def peer_cpu() -> float:
        start_up = timed(bulk, first, BOGOFILTER_UNSURE).cpu
        return (timed(bulk, every, BOGOFILTER_UNSURE).cpu - start_up) / (len(files) - 1)

    our_cpu = functools.partial(
        product.classify_cpu, product.default_model("20news"), corpus("mixed-mail"), len(files),
        one_message("20news/test"))
    ours, theirs = medians(3, our_cpu, peer_cpu)
    yield Figure("classify mixed-mail / bogofilter -b", theirs / ours, "x as fast",
                 per_message(ours, "bogofilter", theirs), 6, 12)


def plain_text(raw: bytes) -> bytes:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    charset = message.get_content_charset("utf-8").replace("gb2312", "gb18030")
    body = message.get_payload(decode=True).decode(charset, "replace").replace("\r\n", "\n")
    return f"{message['subject']}\n{message['from']}\n{body}".replace("\0", "").encode() + b"\0"


def beside_icu(name: str) -> Figure:
    split = f"{name}/test"
    mail = all_mail(split)
    folder = cached(f"text-{name}",
                    lambda new: (new / "texts").write_bytes(b"".join(map(plain_text, mail))))
    texts = (folder / "texts").read_bytes()
    our_cpu = functools.partial(product.classify_cpu, product.default_model(name),
                                as_one_mbox(split), len(mail), one_message(split))
    ours, theirs = medians(
        ROUNDS, our_cpu,
        lambda: float(run(BUILD / "bench/icu_breaker", input=texts).stdout) / len(mail))
    return Figure(f"classify {name} / ICU's word breaker alone", theirs / ours, "x as fast",
                  per_message(ours, "ICU on the whole text", theirs), 1.3, 2)


def icu() -> Figures:
    """`classify` on Chinese and Japanese, beside ICU's word breaker alone"""
    yield beside_icu("sogou5")
    yield beside_icu("livedoor")


def train() -> Figures:
    """`train` on raw 20news, beside scikit-learn on ready-cut words"""
    words = peers.corpus_words("20news/train")
    peaks = []

    def our_wall() -> float:
        usage, peak = timed_with_peak(
            product.command("train", "-m", scratch() / "model", corpus("20news/train")))
        peaks.append(peak)
        return usage.wall

    def peer_wall() -> float:
        start = time.perf_counter()
        peers.fit_svm(words)
        return time.perf_counter() - start

    ours, theirs = medians(3, our_wall, peer_wall)
    yield Figure("train 20news / TF-IDF + LinearSVC", theirs / ours, "x as fast",
                 f"{ours:.2f} s for the whole command, scikit-learn {theirs:.2f} s for fit() alone",
                 1, 2)
    yield Figure("train 20news, peak memory", max(peaks) / MEGABYTE, "MB", floor=1000,
                 at_most=True, digits=0)


def train_tuned() -> Figures:
    """the CPU of `train` on raw 20news, beside the tuned n-gram SVM on ready-cut words"""
    words = peers.corpus_words("20news/train")

    def our_cpu() -> float:
        return timed(product.command("train", "-m", scratch() / "m", corpus("20news/train"))).cpu

    before, start = our_cpu(), time.process_time()
    tuned_svm.fit(words)
    theirs = time.process_time() - start
    ours = (before + our_cpu()) / 2
    yield Figure("train 20news / tuned n-gram SVM, CPU", theirs / ours, "x as fast",
                 f"{ours:.2f} s for the whole command, scikit-learn {theirs:.1f} s to count terms, "
                 "try four settings and fit", 8, 20)


def html_message() -> Path:
    """The HTML message of median size in mixed-mail, with its body in base64."""
    mail = (email.message_from_bytes(path.read_bytes()) for path in message_files("mixed-mail"))
    pages = sorted((message for message in mail if message.get_content_type() == "text/html"),
                   key=lambda message: len(message.get_payload()))
    page, path = pages[len(pages) // 2], scratch() / "html.eml"
    body = page.get_payload(decode=True)
    del page["Content-Transfer-Encoding"]
    page["Content-Transfer-Encoding"] = "base64"
    page.set_payload(base64.encodebytes(body).decode())
    path.write_bytes(page.as_bytes())
    return path


def one_shot() -> Figures:
    """`filter` on one message, whole process, beside bogofilter -p"""
    our_command = product.command("filter", "-m", product.default_model("20news"))
    peer_command = [*peers.bogofilter(), "-p", "-e"]
    for kind, path in [("plain text", one_message("20news/test")), ("base64 HTML", html_message())]:
        ours, theirs = medians(200, lambda: timed(our_command, path).wall,
                               lambda: timed(peer_command, path).wall)
        yield Figure(f"filter / bogofilter -p, {kind}", ours / theirs, "x its time",
                     f"{ours * 1e3:.2f} ms, bogofilter {theirs * 1e3:.2f} ms, on "
                     f"{path.stat().st_size:,} bytes", 3, 1, at_most=True)
