"""The set-up that `mailvane check` prints lets no category out, and no forged header in."""

import contextlib
import re

import pytest

from support.postfix import SENDER, Postfix, postfix_milter, with_crlf
from support.programs import SAMPLE_TRAIN, free_port, mailvane, session_folder
from support.recipes import (
    FORGERY, categories, check_postfix, commands_in, follow_advice, sample,
)

EX_CONFIG = 78
BILLING = sample("billing-en")
SMTP = "smtp unix - - y - - smtp\n"
OWN_RULES = {"own": "/^X-Private:/ IGNORE\n/./ DUNNO\n"}


@pytest.fixture(scope="module")
def secret_model():
    """Its names are long enough to fold the headers, and each shows in any form it may take."""
    model = session_folder() / "secret-model"
    names = {
        "billing": "secret matters of money and of the accounts", "sport": "secret; games, too",
        "support": "secret help " * 6 + "desk", "travel": "旅行の秘密" * 5,
    }
    mailvane("train", "-m", model, *(f"{new}={SAMPLE_TRAIN}/{old}.mbox"
                                     for old, new in names.items()))
    return model


@contextlib.contextmanager
def site(model, main="", master="", **config):
    """A Postfix that is set up as `check` says, and the one that stands for everyone else."""
    with Postfix("smtpd_milters =") as outside:
        inside = Postfix(f"""
myhostname = inside.test
virtual_mailbox_domains = example.test
virtual_alias_maps = inline:{{ {{ann@example.test = ann@example.test ann@outside.test}} }}
default_transport = smtp:[127.0.0.1]:{outside.port}
smtpd_milters =
{main}""", SMTP + master, OWN_RULES, chroot=True)
        with follow_advice(inside, check_postfix(inside, model, **config)):
            assert commands_in(check_postfix(inside, model, **config)) == []
            with postfix_milter(inside, model, config=config):
                yield inside, outside


@pytest.mark.parametrize("main", [
    "", "mail_version = 3.6.4", "internal_mail_filter_classes = bounce",
])
def test_no_name_leaves_in_forwards_bounces_or_receipts(secret_model, main):
    main += """
transport_maps = inline:{ gone@example.test=error:gone }
smtpd_reject_unlisted_recipient = no
bounce_size_limit = 3000
"""
    headers = {"prefix": "X-Topic", "votes": 4}
    with site(secret_model, main, headers=headers) as (inside, outside):
        inside.submit(BILLING, ["bob@outside.test"])
        for message in [BILLING, sample("travel-ja"), BILLING + b"More.\n" * 1000]:
            with inside.smtp() as client:
                client.sendmail(SENDER, ["ann@example.test", "gone@example.test"],
                                with_crlf(message), rcpt_options=["NOTIFY=SUCCESS,FAILURE"])
        kept = inside.collect(3)
        sent = outside.collect(10)
    assert all("secret help" in delivery.message["X-Topic-Votes"] for delivery in kept)
    for text in [b"Undelivered Message Headers", b"Successful Mail Delivery", BILLING]:
        assert any(text in delivery.raw for delivery in sent)
    for delivery in sent:
        assert not re.search(rb"X-Topic|secret|\n[^:\n]*=\?UTF-8\?B\?", delivery.raw), delivery.raw


@pytest.mark.parametrize("way", [
    "content_filter = scan:{filter}", "content_filter = smtp:{filter}",
    "smtpd_sender_restrictions = check_sender_access static:{{ FILTER amavis:{filter} }}",
])
def test_existing_checks_stay_and_a_filter_gets_the_tags(sample_model, way):
    port = free_port()
    main = f"""
{way.format(filter=f"[127.0.0.1]:{port}")}
smtp_header_checks = regexp:$config_directory/own
"""
    master = f"""scan unix - - n - - smtp
amavis unix - - n - - smtp -o smtp_send_xforward_command=yes
127.0.0.1:{port} inet n - n - - smtpd -o content_filter= -o myhostname=filter.test
    -o receive_override_options=no_milters -o smtpd_sender_restrictions=
"""
    with site(sample_model, main, master) as (inside, outside):
        inside.send(b"X-Private: yes\n" + BILLING)
        [kept], [sent] = inside.collect(1), outside.collect(1)
    assert (categories(kept.raw), categories(sent.raw)) == (["billing"], [])
    assert b"X-Private" not in kept.raw + sent.raw


def test_a_gateway_passes_the_tags_to_its_own_store(sample_model):
    with Postfix("smtpd_milters =\nvirtual_mailbox_domains = store.test") as store:
        main = f"relay_domains = store.test\nrelay_transport = smtp:[127.0.0.1]:{store.port}"
        with site(sample_model, main) as (inside, _):
            inside.send(BILLING, ["ann@store.test"])
            assert categories(store.collect(1)[0].raw) == ["billing"]


def test_sendmail_tags_for_a_hosted_domain_that_has_had_no_mail(sample_model):
    main = """
virtual_mailbox_domains = example.test, hosted.test
virtual_alias_maps = inline:{ {bob@example.test = bob@outside.test, outside.test} }
milter_macro_defaults = earlier=kept
"""
    with Postfix(main, SMTP) as unset, postfix_milter(unset, sample_model):
        unset.submit(BILLING, ["ann@hosted.test"])
        assert categories(unset.collect(1)[0].raw) == []
    postfix = Postfix(main, SMTP)
    with follow_advice(postfix, check_postfix(postfix, sample_model)):
        assert "earlier=kept" in postfix.run("postconf", "milter_macro_defaults").stdout
        with postfix_milter(postfix, sample_model):
            for others, expected in [([], ["billing"]), (["eve@outside.test"], [])]:
                postfix.submit(BILLING, ["ann@Hosted.test", *others])
                assert categories(postfix.collect(1)[0].raw) == expected


def second_port(port, options):
    return f"127.0.0.1:{port} inet n - n - - smtpd -o myhostname=second.test {options}\n"


def delivered_categories(postfix, model, port):
    with postfix, postfix_milter(postfix, model):
        if port:
            postfix.send(FORGERY + BILLING, port=port)
        else:
            postfix.submit(FORGERY + BILLING)
        return categories(postfix.collect(1)[0].raw)


@pytest.mark.parametrize("main, options, by_smtp", [
    ("", "-o smtpd_milters=", True),
    ("", "-o { receive_override_options = no_address_mappings, no_milters }", True),
    ("receive_override_options = no_milters", "", False),
    ("smtpd_proxy_filter = 127.0.0.1:{port}", "-o smtpd_proxy_filter= -o smtpd_milters=", None),
    ("content_filter = smtp:[127.0.0.1]:{port}\nreceive_override_options = no_milters",
     "-o content_filter=", None),
])
def test_a_way_round_the_milter_is_found_and_mended(sample_model, main, options, by_smtp):
    port = free_port()
    for mended, expected in [(False, "travel"), (True, "billing")]:
        postfix = Postfix(main.format(port=port), SMTP + second_port(port, options))
        report = check_postfix(postfix, sample_model, EX_CONFIG)
        assert "forged headers get through" in report
        if mended:
            check_postfix(follow_advice(postfix, report), sample_model)
        entrance = {True: port, False: None, None: postfix.port}[by_smtp]
        assert delivered_categories(postfix, sample_model, entrance) == [expected]


@pytest.mark.parametrize("table, rules, sound", [
    ("cidr:$config_directory/maps", "# Ours\n127.0.0.0/8 DISABLE\n", False),
    ("cidr:$config_directory/maps", "# Ours\n127.0.0.0/8\n unix:milter/m.sock\n", True),
    ("inline:{ 10.0.0.1=unix:milter/m.sock, {127.0.0.1 = DISABLE} }", "", False),
    ("inline:{ {127.0.0.1 = { unix:milter/m.sock, default_action=accept }} }", "", True),
    ("static:DISABLE", "", False),
])
def test_smtpd_milter_maps_are_read(sample_model, table, rules, sound):
    postfix = Postfix(f"smtpd_milter_maps = {table}", files={"maps": rules})
    report = check_postfix(postfix, sample_model, 0 if sound else EX_CONFIG)
    assert sound or "smtpd_milter_maps" in report
    found = delivered_categories(postfix, sample_model, postfix.port)
    assert found == ["billing" if sound else "travel"]


@pytest.mark.parametrize("main", [
    "smtpd_proxy_filter = 127.0.0.1:{port}",
    "content_filter = smtp:[127.0.0.1]:{port}\nreceive_override_options = no_milters",
])
def test_the_milter_may_come_after_a_filter_that_it_does_not_trust(sample_model, main):
    port = free_port()
    options = "-o smtpd_proxy_filter= -o content_filter= -o receive_override_options="
    postfix = Postfix(main.format(port=port), SMTP + second_port(port, options))
    check_postfix(postfix, sample_model, EX_CONFIG, {"trusted_clients": ["127.0.0.0/8"]})
    check_postfix(postfix, sample_model)
    assert delivered_categories(postfix, sample_model, postfix.port) == ["billing"]
