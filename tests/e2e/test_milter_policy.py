"""Whose mail is tagged, and by which model."""

from support.milter import Milter
from support.verdicts import BILLING, CATEGORY, FORGED, OUR_HEADERS, STATUS, other_model, publish

ROUTES = {"support@example.test": {"billing": "billing@example.test"}}


def is_only_stripped(result):
    return result.reply == "c" and [edit[0] for edit in result.edits] == ["delete header"] * 5


def test_mail_from_a_login_is_not_tagged(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter, milter.connect() as client:
        assert is_only_stripped(client.send(FORGED + BILLING, user="ann"))
        assert client.send(BILLING).category == "billing"
        milter.wait_for_log("untagged=authenticated-sender")


def test_only_listed_recipients_see_tags(public_tmp, sample_model):
    settings = {"recipients": ["Example.TEST", "bob@other.test"]}
    config = {"headers": {"subject_tag": True}}
    with Milter(public_tmp, sample_model, settings=settings, config=config) as milter:
        for inside in (["<ann@example.test>"], ["<BOB+x@Other.Test>", "ann@example.test"]):
            assert milter.send(BILLING, recipients=inside, user="ann").category == "billing"
        for outside in (
            ["<eve@other.test>"],
            ["<ann@sub.example.test>"],
            ["<ann@example.test>", "<eve@other.test>"],
            ["<eve@other.test>", "<ann@example.test>"],
            [f"<{'a' * 300}@other.test>"],
        ):
            assert is_only_stripped(milter.send(FORGED + BILLING, recipients=outside)), outside


def test_a_reload_reaches_connections_that_are_open(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter, milter.connect() as client:
        assert client.send(BILLING).category == "billing"
        milter.configure({"recipients": "other.test"})
        milter.reload()
        assert is_only_stripped(client.send(FORGED + BILLING))
        milter.configure({"trusted_clients": "192.0.2.1"})
        milter.reload()
        assert client.send(FORGED + BILLING).edits == []


def test_trusted_clients_pass_untouched(public_tmp, sample_model):
    settings = {"trusted_clients": ["192.0.2.128/25", "2001:db8::/32"], "routes": ROUTES}
    with Milter(public_tmp, sample_model, settings=settings) as milter:
        for address, trusted in [
            ("192.0.2.200", True), ("2001:db8::5", True),
            ("192.0.2.127", False), ("127.0.0.1", False), ("2001:db9::5", False),
        ]:
            with milter.connect(address=address) as client:
                result = client.send(FORGED + BILLING, recipients=["<support@example.test>"])
            assert (result.reply, result.edits == []) == ("c", trusted), address


def test_a_model_per_recipient(public_tmp, sample_model):
    publish(other_model(), public_tmp / "users/bob")
    config = {
        "models": [
            {"recipients": ["example.test"], "model": sample_model},
            {"recipients": ["cat@example.test"], "model": other_model()},
        ],
        "model_template": f"{public_tmp}/users/{{user}}",
    }
    with Milter(public_tmp, config=config) as milter:
        def send(*recipients):
            return milter.send(FORGED + BILLING, recipients=recipients)

        milter.wait_for_log("is listening")
        assert "loaded model" not in milter.log
        assert send("<ann@example.test>", "<dan@example.test>").category == "billing"
        assert send("<Cat+x@example.test>").category == "other-billing"
        assert send("<bob@other.test>").category == "other-billing"
        assert is_only_stripped(send("<eve@other.test>"))
        assert is_only_stripped(send("<../users/bob@other.test>"))
        for other in ("<cat@example.test>", "<eve@other.test>"):
            mixed = send(other, "<ann@example.test>")
            assert list(mixed.headers) == [CATEGORY, STATUS]
            assert (mixed.category, mixed.status["reason"]) == ("unsure", "mixed-models")


def test_the_cap_drops_the_model_least_recently_used(public_tmp, sample_model):
    for user in "abc":
        publish(sample_model, public_tmp / user)
    config = {"model_template": f"{public_tmp}/{{user}}"}
    with Milter(public_tmp, config=config, settings={"metrics_file": "m.prom"}) as milter:
        def use(users):
            for user in users:
                assert milter.send(BILLING, recipients=[f"<{user}@x.test>"]).category == "billing"

        def sizes():
            metrics = milter.metrics()
            return [metrics[f'model_memory_bytes{{model="{public_tmp / u}"}}'] for u in "abc"]

        use("a")
        size = sizes()[0]
        milter.configure({"metrics_file": "m.prom", "model_memory": int(size * 2.5)}, config)
        milter.reload()
        use("bac")
        assert sizes() == [size, 0, size]
        use("b")
        assert sizes() == [0, size, size]


def test_each_model_has_its_own_confidence(public_tmp, sample_model):
    for name in ("strict", "users/bob"):
        publish(sample_model, public_tmp / name)
    config = {
        "min_confidence": 0.01,
        "models": [{"recipients": "cat@example.test", "model": "strict", "min_confidence": 1}],
        "model_template": "users/{user}",
        "template": {"min_confidence": 1},
    }
    message = b"Subject: invoice for the match\n\nthe team, the flight and a refund for the goal\n"
    with Milter(public_tmp, sample_model, config=config) as milter:
        for user, reason in [("ann", None), ("bob", "low-confidence"), ("cat", "low-confidence")]:
            result = milter.send(message, recipients=[f"<{user}@example.test>"])
            assert result.status.get("reason") == reason, user


def test_a_forged_mark_of_filing_is_removed(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter:
        result = milter.send(b"x-mailvane-filed: billing\n" + BILLING)
    assert result.of("delete header") == [("X-Mailvane-Filed", 1)]
    assert list(result.headers) == OUR_HEADERS
