"""With no configuration, mail that leaves Postfix goes untagged, and all other mail is tagged."""

import pytest

from support.postfix import SENDER, Postfix, postfix_milter, with_crlf
from support.programs import wait_until
from support.verdicts import BILLING, FORGED, SPORT

# Every transport holds its mail in the queue, where it can be read as it would be delivered.
MAIN = """
default_transport = smtp
relay_transport = relay
mydestination = $myhostname
local_recipient_maps =
virtual_mailbox_domains = example.test hosted.test lmtp.test pipe.test
virtual_alias_domains = alias.test
virtual_alias_maps = inline:{ ann@alias.test=ann@example.test }
relay_domains = relay.test
transport_maps = inline:{ lmtp.test=lmtp:unix:store, pipe.test=my-pipe, slow.test=slow-smtp }
smtpd_authorized_xclient_hosts = 127.0.0.1
milter_connect_macros =
milter_rcpt_macros =
header_checks = static:HOLD
"""
ROUTES = {"desk@example.test": {"billing": "books@outside.test", "sport": "sport@example.test"}}


@pytest.fixture(scope="module")
def server():
    with Postfix(MAIN) as postfix:
        yield postfix


@pytest.fixture
def postfix(server, sample_model):
    with postfix_milter(server, sample_model):
        yield server


def is_tagged(postfix, send, *recipients, message=BILLING):
    before = set(postfix.queued("hold"))
    send(FORGED + message, recipients)
    [path] = wait_until(lambda: set(postfix.queued("hold")) - before, "the held message")
    headers = postfix.run("postcat", "-h", path).stdout
    assert "Subject:" in headers and "forged" not in headers
    return "mailvane" in headers.lower()


def test_over_smtp(postfix):
    for domain in ("example", "mx.example", "hosted", "alias", "relay", "lmtp", "pipe"):
        assert is_tagged(postfix, postfix.send, f"ann@{domain}.test"), domain
    assert not is_tagged(postfix, postfix.send, "eve@outside.test")
    assert not is_tagged(postfix, postfix.send, "eve@slow.test")
    assert not is_tagged(postfix, postfix.send, "ann@example.test", "eve@outside.test")
    assert not is_tagged(postfix, postfix.send, "eve@outside.test", "ann@example.test")


def test_from_the_sendmail_command(postfix):
    assert is_tagged(postfix, postfix.submit, "support")
    assert is_tagged(postfix, postfix.submit, "ann@Example.test")
    assert not is_tagged(postfix, postfix.submit, "eve@outside.test")
    assert not is_tagged(postfix, postfix.submit, "eve@ample.test", "support")
    for domain in ("hosted", "alias"):
        assert is_tagged(postfix, postfix.send, "bob@hosted.test", "ann@alias.test")
        assert is_tagged(postfix, postfix.submit, f"ann@{domain}.test")


def test_after_a_login(postfix):
    def send(message, recipients):
        with postfix.smtp() as client:
            client.ehlo()
            assert client.docmd("XCLIENT", "LOGIN=ann")[0] == 220
            client.ehlo()
            client.sendmail(SENDER, recipients, with_crlf(message))

    assert is_tagged(postfix, send, "bob@example.test")
    assert not is_tagged(postfix, send, "eve@outside.test")
    assert not is_tagged(postfix, send, "eve@pipe.test")


@pytest.mark.parametrize("listed", [[], ["desk@example.test"]])
def test_a_route_to_an_outside_address(server, sample_model, listed):
    with postfix_milter(server, sample_model, settings={"routes": ROUTES, "recipients": listed}):
        assert not is_tagged(server, server.send, "desk@example.test")
        assert is_tagged(server, server.send, "desk@example.test", message=SPORT)
