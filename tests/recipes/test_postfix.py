"""The recipes of docs/postfix.md, against Debian's Postfix."""

import re

import pytest

from support.postfix import Postfix, postfix_milter, with_crlf
from support.programs import free_port, mailvane, wait_until
from support.verdicts import BILLING, CATEGORY, FORGED, JOBS, SPORT, UNSURE

ROUTES = {
    "support@example.test": {"billing": "billing@example.test", "招聘": "jobs@example.test"},
    "billing@example.test": {"billing": "ledger@example.test"},
}


def recipients_of(deliveries):
    return sorted(delivery.recipient.lower().split("@")[0] for delivery in deliveries)


@pytest.mark.parametrize("way", ["send", "submit"])
def test_routes(sample_model, way):
    routes = {"support@example.test": ROUTES["support@example.test"]}
    with Postfix() as postfix, postfix_milter(postfix, sample_model, settings={"routes": routes}):
        for message, recipients, expected in [
            (BILLING, ["support"], ["billing"]),
            (JOBS, ["SuPPort", "ann"], ["ann", "jobs"]),
            (BILLING, ["support+x", "Support", "SUPPORT"], ["billing"]),
            (BILLING, ["Billing", "support"], ["billing"]),
            (BILLING, ["ann"], ["ann"]),
            (SPORT, ["support", "ann"], ["ann", "support"]),
            (UNSURE, ["support"], ["support"]),
        ]:
            getattr(postfix, way)(message, [f"{user}@Example.TEST" for user in recipients])
            assert recipients_of(postfix.collect(len(expected))) == expected


def test_routes_know_an_address_however_it_is_spelt(sample_model):
    routes = {"support@example.test": ROUTES["support@example.test"]}
    with Postfix("myorigin = example.test") as postfix:
        with postfix_milter(postfix, sample_model, settings={"routes": routes}):
            for recipients in [
                ["<@relay.test:support@example.test>"],
                ['<"support"@example.test.>'],
                ["<support@example.test>", '<"billing"@example.test>'],
                ["<support@example.test>", "<billing@example.test.>"],
                ["<support@example.test>", "<@relay.test:billing@example.test>"],
            ]:
                with postfix.smtp() as client:
                    client.ehlo()
                    client.mail("<sender@outside.test>")
                    for recipient in recipients:
                        assert client.docmd(f"RCPT TO:{recipient}")[0] == 250
                    client.data(with_crlf(BILLING))
                assert recipients_of(postfix.collect(1)) == ["billing"], recipients
            postfix.submit(BILLING, ["Support", "ann"])
            assert recipients_of(postfix.collect(2)) == ["ann", "billing"]


def test_a_bare_name_at_another_domain_keeps_its_mail(sample_model):
    with Postfix("myorigin = outside.test") as postfix:
        with postfix_milter(postfix, sample_model, settings={"routes": ROUTES}):
            postfix.submit(BILLING, ["support", "support@example.test"])
            recipients = {delivery.recipient for delivery in postfix.collect(2)}
    assert recipients == {"support@outside.test", "billing@example.test"}


def test_routes_between_aliases(sample_model):
    main = (
        "virtual_alias_maps = inline:{ support@example.test=ann@example.test,\n"
        "    {billing@example.test = bob@example.test, cat@example.test} }"
    )
    with Postfix(main) as postfix:
        with postfix_milter(postfix, sample_model, settings={"routes": ROUTES}):
            postfix.send(BILLING, ["support@example.test"])
            assert recipients_of(postfix.collect(2)) == ["bob", "cat"]


def test_hold_and_filter_by_category(sample_model):
    jobs = re.search(r"=\?\S+\?=", mailvane("info", "-m", sample_model).stdout)[0]
    rules = (
        "/^X-Mailvane-Category: billing$/ HOLD\n"
        f"/^X-Mailvane-Category: {re.sub(r'([?+/])', lambda m: '[' + m[1] + ']', jobs)}$/"
        " FILTER discard:jobs\n"
    )
    main = "milter_header_checks = regexp:$config_directory/topics"
    with Postfix(main, files={"topics": rules}) as postfix, postfix_milter(postfix, sample_model):
        postfix.send(BILLING)
        postfix.send(JOBS)
        postfix.send(b"X-Mailvane-Category: billing\n" + SPORT)
        assert postfix.collect(1)[0].message[CATEGORY] == "sport"
        wait_until(lambda: "status=sent (jobs)" in postfix.log, "the filter's delivery")
        assert len(postfix.queued("hold")) == 1
        postfix.run("postsuper", "-H", "ALL")
        postfix.run("postqueue", "-f")
        assert postfix.collect(1)[0].message[CATEGORY] == "billing"


def test_chrooted_smtpd_and_local_submission(sample_model):
    settings = {"socket_group": "daemon", "socket_mode": "0660"}
    with Postfix(chroot=True) as postfix, postfix_milter(postfix, sample_model, settings=settings):
        postfix.send(FORGED + BILLING)
        postfix.submit(FORGED + BILLING)
        postfix.run("sendmail", "-t", input=FORGED + BILLING.replace(b".com", b".test"))
        for delivery in postfix.collect(3):
            assert delivery.message.get_all(CATEGORY) == ["billing"]


def test_default_action_accept(sample_model):
    with Postfix("smtpd_milters = { unix:milter/m.sock, default_action=accept }") as postfix:
        postfix.send(BILLING)
        postfix.submit(BILLING)
        assert [delivery.message[CATEGORY] for delivery in postfix.collect(2)] == [None, None]
        with postfix_milter(postfix, sample_model):
            postfix.send(BILLING)
            assert postfix.collect(1)[0].message[CATEGORY] == "billing"


@pytest.mark.parametrize("remedy", ["trusted_clients", "no_milters", None])
def test_two_passes_through_a_content_filter(sample_model, remedy):
    trusted = remedy == "trusted_clients"
    port = free_port()
    main = f"content_filter = scan:[127.0.0.1]:{port}"
    master = (
        "scan unix - - n - - smtp -o smtp_bind_address=127.0.0.2 -o myhostname=scan.test\n"
        f"127.0.0.1:{port} inet n - n - - smtpd -o content_filter="
    )
    if remedy == "no_milters":
        master += " -o receive_override_options=no_milters"
    settings = {"routes": ROUTES, "trusted_clients": ["127.0.0.2"] if trusted else []}
    config = {"headers": {"subject_tag": True}}
    with Postfix(main, master) as postfix:
        with postfix_milter(postfix, sample_model, settings=settings, config=config) as milter:
            postfix.send(FORGED + BILLING, ["support@example.test"])
            [delivery] = postfix.collect(1)
        assert milter.log.count("untagged=trusted-client") == trusted
    assert recipients_of([delivery]) == ["billing"]
    assert delivery.message.get_all(CATEGORY) == ["billing"]
    assert delivery.message["Subject"] == "[billing] Wrong amount on our April invoice"
