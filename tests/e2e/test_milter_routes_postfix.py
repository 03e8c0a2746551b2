"""Routed mail arrives, once, however Postfix rewrites it or hands it back."""

import contextlib
import socketserver
import struct
import threading

import pytest

from support.postfix import Postfix, postfix_milter
from support.programs import free_port
from support.verdicts import BILLING, SPORT, STATUS, in_thread

SUPPORT = "support@example.test"
TEAM = "billing@example.test"


@contextlib.contextmanager
def desk(model, main="", master="", target=TEAM):
    with Postfix(main, master) as postfix:
        with postfix_milter(postfix, model, settings={"routes": {SUPPORT: {"billing": target}}}):
            yield postfix


def delivered(postfix, count=1):
    return sorted(delivery.recipient for delivery in postfix.collect(count))


@pytest.mark.parametrize("main, target", [
    (f"canonical_maps = inline:{{ {TEAM}={SUPPORT} }}", TEAM),
    ("recipient_canonical_maps = regexp:{ {/^(.*)[+].*(@.*)$$/ $$1$$2} }",
     "support+billing@example.test"),
    ("masquerade_domains = example.test\nmasquerade_classes = envelope_recipient",
     "support@billing.example.test"),
], ids=["canonical", "extension", "masquerade"])
def test_a_target_that_is_rewritten_into_the_old_address(sample_model, main, target):
    with desk(sample_model, main, target=target) as postfix:
        for send in (postfix.send, postfix.submit):
            send(BILLING, [SUPPORT])
            assert delivered(postfix) == [SUPPORT]


class Refuser(socketserver.StreamRequestHandler):
    """A milter that refuses the team's address at RCPT."""

    def handle(self):
        while size := self.rfile.read(4):
            packet = self.rfile.read(struct.unpack("!I", size)[0])
            if packet[:1] == b"O":
                self.wfile.write(struct.pack("!IcIII", 13, b"O", 6, 0, 0))
            elif packet[:1] not in b"DAQK":
                refused = packet.startswith(f"R<{TEAM}>".encode())
                self.wfile.write(struct.pack("!Ic", 1, b"r" if refused else b"c"))


def test_a_target_that_a_later_milter_refused(sample_model):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refuser) as refuser:
        threading.Thread(target=refuser.serve_forever, args=[0.05], daemon=True).start()
        main = f"smtpd_milters = unix:milter/m.sock inet:127.0.0.1:{refuser.server_address[1]}"
        try:
            with desk(sample_model, main) as postfix:
                postfix.send(BILLING, [SUPPORT, TEAM])
                assert delivered(postfix) == [TEAM]
                assert "milter-reject: RCPT" in postfix.log
        finally:
            refuser.shutdown()


def test_without_original_recipients(sample_model):
    main = "enable_original_recipient = no"
    with desk(sample_model, main) as postfix:
        for recipients in ([SUPPORT], [SUPPORT, TEAM]):
            postfix.send(BILLING, recipients)
            assert delivered(postfix) == [TEAM]


def test_a_mailbox_that_two_aliases_share_without_original_recipients(sample_model):
    main = f"""enable_original_recipient = no
milter_macro_defaults = enable_original_recipient=$enable_original_recipient
virtual_alias_maps = inline:{{ {SUPPORT}=ann@example.test, {TEAM}=ann@example.test }}"""
    with desk(sample_model, main) as postfix:
        for send in (postfix.send, postfix.submit):
            send(BILLING, [SUPPORT])
            assert delivered(postfix) == ["ann@example.test"]


def test_mail_that_the_team_hands_back_stays(sample_model):
    main = f"virtual_alias_maps = inline:{{ {TEAM}=bob@example.test }}"
    with desk(sample_model, main) as postfix:
        for send in (postfix.send, postfix.submit):
            send(BILLING, [SUPPORT])
            [first] = postfix.collect(1)
            assert first.recipient == "bob@example.test"
            postfix.submit(first.raw, [SUPPORT])
            assert delivered(postfix) == [SUPPORT]

            # As from Dovecot, which does not say that it came by way of the team's address.
            postfix.submit(first.raw.replace(b"X-Original-To", b"X-Other"), [SUPPORT])
            assert delivered(postfix) == [SUPPORT]

        postfix.send(BILLING, [TEAM])
        postfix.submit(postfix.collect(1)[0].raw, [SUPPORT])
        assert delivered(postfix) == [SUPPORT]

        postfix.submit(BILLING, [SUPPORT], sender="<>")
        assert delivered(postfix) == [SUPPORT]


def test_a_second_pass_still_says_that_the_route_was_the_threads(sample_model):
    port = free_port()
    master = (
        "scan unix - - n - - smtp -o myhostname=scan.test\n"
        f"127.0.0.1:{port} inet n - n - - smtpd -o content_filter="
    )
    with desk(sample_model, f"content_filter = scan:[127.0.0.1]:{port}", master) as postfix:
        postfix.send(in_thread(BILLING, "1"), [SUPPORT])
        assert "route=" not in postfix.collect(1)[0].message[STATUS]
        postfix.send(in_thread(SPORT, "2", "1"), [SUPPORT])
        [reply] = postfix.collect(1)
        assert reply.recipient == TEAM
        assert reply.message[STATUS].endswith("; route=thread")
