"""OpenDKIM signs a message, and verifies it beside our milter. Its key comes from a file."""

import contextlib
import os
import subprocess

import pytest

from support.milter import Milter
from support.postfix import Postfix, with_crlf
from support.programs import wait_until
from support.recipes import (
    FORGERY, categories, check_postfix, follow_advice, parse, recipe, sample,
)
from support.servers import unpack

DOMAIN = "example.com"
VERIFIER = "unix:milter/dkim.sock"
OURS = "unix:milter/m.sock"

SETTINGS = """\
Mode v
Background no
UMask 0
AuthservID mx.example.test
Nameservers 127.0.0.1
TestPublicKeys {keys}
Socket local:{socket}
"""


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dkim")
    opendkim = unpack("opendkim")
    opendkim.run("opendkim-genkey", "-d", DOMAIN, "-s", "test", "-D", folder)
    record = "".join((folder / "test.txt").read_text().split('"')[1::2])
    record = record.replace("h=sha256;", "")  # opendkim-testmsg signs with SHA-1
    (folder / "public").write_text(f"test._domainkey.{DOMAIN} {record}\n")
    return folder


def signed(keys, message):
    signature = unpack("opendkim").run(
        "opendkim-testmsg", "-d", DOMAIN, "-s", "test", "-k", keys / "test.private",
        input=with_crlf(message),
    ).stdout
    assert signature.startswith(b"DKIM-Signature:")
    return signature


@contextlib.contextmanager
def verifier(keys, socket):
    opendkim = unpack("opendkim")
    settings = keys / "opendkim.conf"
    settings.write_text(SETTINGS.format(keys=keys / "public", socket=socket))
    command = [opendkim.program("opendkim"), "-x", settings]
    with subprocess.Popen(command, env={**os.environ, **opendkim.env}) as process:
        try:
            wait_until(socket.exists, "OpenDKIM")
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def verifying_postfix(main, keys, model, subject_tag):
    config = {"headers": {"subject_tag": subject_tag}}
    with Postfix(main=main) as postfix, verifier(keys, postfix.queue / "milter/dkim.sock"):
        with Milter(postfix.folder / "m", model, postfix.milter_socket, config=config):
            yield postfix


def verdict_on(postfix, message):
    postfix.send(FORGERY + message)
    [delivery] = postfix.collect(1)
    assert categories(delivery.raw) == ["billing"]
    return parse(delivery.raw)["Authentication-Results"]


@pytest.mark.parametrize(
    "subject_tag, result", [(False, "dkim=pass"), (True, "verification failed")]
)
def test_only_a_subject_tag_breaks_a_signature(keys, sample_model, subject_tag, result):
    main = f"smtpd_milters = {OURS}, {VERIFIER}"
    with verifying_postfix(main, keys, sample_model, subject_tag) as postfix:
        assert result in verdict_on(postfix, signed(keys, sample("billing-en")))


def test_in_the_recommended_order_even_that_verifies(keys, sample_model):
    main = recipe("OpenDKIM", "postfix", {
        "unix:opendkim/opendkim.sock": VERIFIER, "unix:mailvane/milter.sock": OURS,
    })
    with verifying_postfix(main, keys, sample_model, subject_tag=True) as postfix:
        assert "dkim=pass" in verdict_on(postfix, signed(keys, sample("billing-en")))


@pytest.mark.parametrize("earlier", ["", """
smtp_header_checks = regexp:$config_directory/strip_topics
smtp_nested_header_checks = $smtp_header_checks
"""], ids=["new", "upgraded"])
def test_mail_with_a_tagged_attachment_leaves_with_its_signature(keys, sample_model, earlier):
    message = signed(keys, (
        b"From: ann@example.com\nSubject: Fwd\nDate: Mon, 04 May 2026 09:00:00 +0000\n"
        b"MIME-Version: 1.0\nContent-Type: message/rfc822\n\n" + FORGERY + sample("billing-en")
    ))
    with Postfix(f"smtpd_milters = {VERIFIER}") as outside:
        inside = Postfix(f"""{earlier}
myhostname = inside.test
virtual_mailbox_domains = example.test
default_transport = smtp:[127.0.0.1]:{outside.port}
""", "smtp unix - - n - - smtp", {"strip_topics": "/^X-Mailvane-/ IGNORE\n"})
        with follow_advice(inside, check_postfix(inside, sample_model)):
            with verifier(keys, outside.queue / "milter/dkim.sock"):
                with Milter(inside.folder / "m", sample_model, inside.milter_socket):
                    inside.submit(message, ["bob@outside.test"])
                    [delivery] = outside.collect(1)
    assert categories(delivery.raw) == []
    assert "dkim=pass" in delivery.message["Authentication-Results"]
