"""The milter behind a real Postfix: mail arrives, tagged and otherwise unchanged, come what may."""

import email
import mailbox
import re
import resource
import signal
import smtplib
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.milter import Milter, decode
from support.postfix import RECIPIENT, SENDER, Postfix, postfix_milter, with_crlf
from support.programs import SAMPLE_UNSEEN, free_port, mailvane
from support.verdicts import (
    BILLING, CATEGORY, FORGED, OUR_HEADERS, assert_agrees, classify, publish, truncate,
)

BATCH = 500
ADDED_BY_POSTFIX = rb"\AReturn-Path:.*\nX-Original-To:.*\nDelivered-To:.*\nReceived:.*\n(\t.*\n)*"
ADDED_BY_US = rb"^X-Mailvane-\w+: .*\n( .*\n)*"


def deliver(postfix, messages, port=None):
    """Send messages over one connection, and return the delivered copies in the same order."""
    with postfix.smtp(port) as client:
        for number, message in enumerate(messages):
            client.sendmail(SENDER, [f"{number}@example.test"], with_crlf(message))
    deliveries = postfix.collect(len(messages))
    deliveries.sort(key=lambda delivery: int(delivery.recipient.split("@")[0]))
    return [re.sub(ADDED_BY_POSTFIX, b"", delivery.raw) for delivery in deliveries]


def assert_tagged_and_unchanged(model, messages, verdicts, tcp=False):
    """Postfix itself alters some mail, so the comparison is with a port that has no milter."""
    plain_port, milter_port = free_port(), free_port()
    main = f"smtpd_milters = inet:127.0.0.1:{milter_port}" if tcp else ""
    master = f"127.0.0.1:{plain_port} inet n - n - - smtpd -o smtpd_milters="
    assert len(messages) == len(verdicts) > 0
    with Postfix(main, master) as postfix:
        socket = f"inet:{milter_port}" if tcp else postfix.milter_socket
        with Milter(postfix.folder / "filter", model, socket):
            for start in range(0, len(messages), BATCH):
                batch = messages[start:start + BATCH]
                copies = zip(deliver(postfix, batch), deliver(postfix, batch, plain_port))
                for (tagged, plain), verdict in zip(copies, verdicts[start:]):
                    parsed = email.message_from_bytes(tagged)
                    assert_agrees({name: decode(parsed[name]) for name in OUR_HEADERS}, verdict)
                    assert re.subn(ADDED_BY_US, b"", tagged, flags=re.M) == (plain, 3)
        assert "warning" not in postfix.log


@pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])
def test_sample_mail(sample_model, tcp):
    messages = [path.read_bytes() for path in sorted(SAMPLE_UNSEEN.iterdir())]
    messages += [
        BILLING + b".a line that begins with a dot\n" + b"invoice and refund\n" * 20000,
        b"\nan invoice, a payment and a refund, under no headers\n",
        b"\n",
        b"Subject: invoice payment refund, and no body\n",
        b"Subject: folded\n\tinvoice\nthis line is no header\n\nrefund the payment\n",
    ]
    verdicts = [classify(sample_model, input=message)[0] for message in messages]
    assert_tagged_and_unchanged(sample_model, messages, verdicts, tcp)


def read_messages(path):
    if path.suffix != ".mbox":
        return [path.read_bytes()]
    box = mailbox.mbox(path, create=False)
    return [re.sub(rb"^>(>*From )", rb"\1", box.get_bytes(key), flags=re.M) for key in box.keys()]


@pytest.mark.parametrize("name", ["20news", "sogou5"])
def test_corpus(corpora, public_tmp, name):
    model = public_tmp / "model"
    mailvane("train", "-m", model, corpora / name / "train", timeout=1800)
    paths = sorted(path for path in (corpora / name / "test").rglob("*") if path.is_file())
    messages = [message for path in paths for message in read_messages(path)]
    assert_tagged_and_unchanged(model, messages, classify(model, *paths, timeout=600))


def test_forged_headers_are_gone_and_a_flood_is_refused(sample_model):
    with Postfix() as postfix, postfix_milter(postfix, sample_model):
        postfix.send(FORGED + b"X-Mailvane-Category : forged\n folded\n" + BILLING)
        [delivery] = postfix.collect(1)
        assert delivery.message.get_all(CATEGORY) == ["billing"]
        assert b"forged" not in delivery.raw
        with pytest.raises(smtplib.SMTPDataError, match="550"):
            postfix.send(FORGED * 201 + BILLING)


def test_mail_after_a_login_is_not_tagged(sample_model):
    main = "smtpd_authorized_xclient_hosts = 127.0.0.1\nmilter_mail_macros = i"
    with Postfix(main) as postfix:
        with postfix_milter(postfix, sample_model):
            with postfix.smtp() as client:
                client.ehlo()
                assert client.docmd("XCLIENT", "LOGIN=ann")[0] == 220
                client.ehlo()
                client.sendmail(SENDER, ["eve@outside.test"], with_crlf(FORGED + BILLING))
            assert b"mailvane" not in postfix.collect(1)[0].raw.lower()


def test_sigterm_lets_a_slow_sender_finish(sample_model):
    with Postfix() as postfix, postfix_milter(postfix, sample_model) as milter:
        with postfix.smtp() as client:
            client.ehlo()
            client.mail(SENDER)
            client.rcpt(RECIPIENT)
            assert client.docmd("DATA")[0] == 354
            milter.process.terminate()
            milter.wait_for_log("stopping")
            with pytest.raises(subprocess.TimeoutExpired):
                milter.process.wait(0.5)
            client.send(with_crlf(BILLING) + b".\r\n")
            assert client.getreply()[0] == 250
        assert milter.process.wait(60) == 0
        assert postfix.collect(1)[0].message[CATEGORY] == "billing"


@pytest.mark.parametrize("action", ["accept", "tempfail"])
def test_killing_the_milter_loses_no_mail(sample_model, action):
    def keep_sending(sender):
        accepted = 0
        while not done:
            try:
                postfix.send(BILLING, [f"{sender}-{accepted}@example.test"])
                accepted += 1
            except smtplib.SMTPResponseException as error:
                assert (action, error.smtp_code) == ("tempfail", 451)
            except smtplib.SMTPRecipientsRefused:
                assert action == "tempfail"
        return [f"{sender}-{number}@example.test" for number in range(accepted)]

    done = False
    with Postfix(f"milter_default_action = {action}") as postfix, ThreadPoolExecutor() as threads:
        senders = [threads.submit(keep_sending, sender) for sender in range(3)]
        try:
            for _ in range(3):
                with postfix_milter(postfix, sample_model) as milter:
                    milter.wait_for_log("category=", 5)
                    milter.process.kill()
                    milter.process.wait()
        finally:
            done = True
        accepted = [recipient for sender in senders for recipient in sender.result()]
        deliveries = postfix.collect(len(accepted))
    assert sorted(delivery.recipient for delivery in deliveries) == sorted(accepted)
    if action == "tempfail":
        assert {delivery.message[CATEGORY] for delivery in deliveries} == {"billing"}


def test_a_truncated_model_and_a_full_disk_lose_no_mail(public_tmp, sample_model):
    version = publish(sample_model, public_tmp / "model")
    settings = {"metrics_file": "m.prom"}
    with Postfix() as postfix, open("/dev/full", "wb") as full:
        with postfix_milter(postfix, version.parent, settings=settings, stderr=full) as milter:
            postfix.send(BILLING)
            resource.prlimit(milter.process.pid, resource.RLIMIT_FSIZE, (0, 0))
            truncate(version)
            for _ in range(10):
                milter.process.send_signal(signal.SIGUSR1)
                postfix.send(BILLING)
        assert {delivery.message[CATEGORY] for delivery in postfix.collect(11)} == {"billing"}
