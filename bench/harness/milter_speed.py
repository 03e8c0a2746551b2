"""The milter's cost: alone, beside other milters, and behind Postfix."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from harness import milters, peers, product
from harness.corpora import all_mail, message_files
from harness.files import scratch
from harness.report import Figure, Figures
from harness.support import Postfix, free_port, wait_until, with_crlf
from harness.usage import MEGABYTE, cpu_so_far, medians, resident_bytes

SMTP_CLIENTS = 4
ROUNDS = 15  # a round varies by more than the few per cent that are being measured


def header_only() -> Figures:
    """the milter's CPU, beside a libmilter filter that only adds three headers"""
    mail = message_files("20news/test")
    with milters.mailvane(product.default_model("20news")) as mailvane:
        with milters.header_only(scratch() / "m.sock") as peer:
            ours, theirs = medians(3, lambda: milters.cpu_per_message(mailvane, mail),
                                   lambda: milters.cpu_per_message(peer, mail))
    yield Figure("milter / header-only filter", ours / theirs, "x its cost",
                 f"{ours * 1e6:.1f} µs of CPU a message, the filter {theirs * 1e6:.1f}")


def rspamd() -> Figures:
    """the milter's CPU, beside rspamd with only Bayes on, and its Redis"""
    mail = message_files("20news/test")[:1000]
    with milters.mailvane(product.default_model("20news")) as mailvane, milters.rspamd() as peer:
        ours, theirs = medians(3, lambda: milters.cpu_per_message(mailvane, mail),
                               lambda: milters.cpu_per_message(peer, mail))
    yield Figure("milter / rspamd and Redis", theirs / ours, "x as fast",
                 f"{ours * 1e6:.1f} µs of CPU a message, rspamd and Redis {theirs * 1e6:.0f}; "
                 "rspamd does more: it parses all parts and URLs, and asks Redis about each token",
                 15, 30)


def latency() -> Figures:
    """the 99th percentile of the time that an MTA waits for the milter"""
    for kind, socket in [("unix", None), ("TCP", f"inet:{free_port()}@127.0.0.1")]:
        with milters.mailvane(product.default_model("20news"), socket) as server:
            for name in ["20news/test", "mixed-mail"]:
                found = milters.pass_mail(server, message_files(name))
                yield Figure(f"milter, 99th percentile, {name}, {kind}", found["p99_ms"], "ms",
                             f"median {found['p50_ms']:.2f} ms", 2, 1, at_most=True)


def messages_per_second(server: Any, port: int, mail: list[bytes]) -> float:
    """Until the queue is empty again. Postfix discards mail for this recipient."""
    def send(share: int) -> None:
        with server.smtp(port) as client:
            for message in mail[share::SMTP_CLIENTS]:
                client.sendmail("sender@outside.test", ["nobody@discard.test"], message)

    start = time.perf_counter()
    with ThreadPoolExecutor(SMTP_CLIENTS) as pool:
        list(pool.map(send, range(SMTP_CLIENTS)))
    wait_until(lambda: not server.queued(), "an empty queue")
    return len(mail) / (time.perf_counter() - start)


def postfix() -> Figures:
    """behind Postfix, the milter's CPU and the throughput, beside the header-only filter"""
    mail = [with_crlf(message) for message in all_mail("20news/test")[:2000]]
    port = free_port()
    second = f"127.0.0.1:{port} inet n - n - - smtpd -o smtpd_milters=unix:milter/peer.sock"
    model = product.default_model("20news")
    with Postfix(master=second) as server, milters.mailvane(model, server.milter_socket) as milter:
        with milters.header_only(server.queue / "milter/peer.sock") as peer:
            idle = cpu_so_far(milter.pids), cpu_so_far(peer.pids)
            ours, theirs = medians(ROUNDS, lambda: messages_per_second(server, server.port, mail),
                                   lambda: messages_per_second(server, port, mail))
            our_cpu, their_cpu = ((cpu_so_far(each.pids) - before) / ROUNDS / len(mail)
                                  for each, before in zip([milter, peer], idle))
    yield Figure("milter / header-only filter, behind Postfix", our_cpu / their_cpu, "x its cost",
                 f"{our_cpu * 1e6:.1f} µs of CPU a message, the filter {their_cpu * 1e6:.1f}",
                 1.5, 1.2, at_most=True)
    yield Figure("Postfix with the milter / with the header-only filter", 100 * ours / theirs, "%",
                 f"{ours:.0f} messages a second, and {theirs:.0f}", 95, 97, digits=1)


def size() -> Figures:
    """the 20news model's size, and the milter's resident memory"""
    model = product.default_model("20news")
    loaded = product.json_lines("info", "-m", model)[0]["size"]
    peer = peers.fasttext_model(peers.corpus_words("20news/train")).stat().st_size
    yield Figure("model files that the milter loads", loaded / MEGABYTE, "MB",
                 f"fastText at {peers.DIMENSIONS} dimensions {peer / MEGABYTE:.1f} MB", 20, 10,
                 at_most=True, digits=1)
    with milters.mailvane(model) as server:
        milters.pass_mail(server, message_files("20news/test"))
        resident = resident_bytes(server.pids[0])
    yield Figure("milter's resident memory after 20news", resident / MEGABYTE, "MB",
                 floor=60, target=30, at_most=True, digits=1)
