"""`mailvane check MESSAGE` says what the milter then does behind Postfix."""

import json
import re

import pytest

from support.postfix import SENDER, Postfix, postfix_milter
from support.programs import SAMPLE_TRAIN, mailvane
from support.recipes import recipe, sample

EX_USAGE = 64
BILLING, SPORT, UNSURE = sample("billing-en"), sample("sport-en"), sample("unsure-en")
SUPPORT = "support@example.test"
ROUTES = {SUPPORT: {"billing": "billing@example.test", "unsure": "triage@example.test"}}


def try_message(config, message, *recipients):
    """The report, as (label, text) pairs."""
    options = [word for recipient in recipients for word in ("--recipient", recipient)]
    report = mailvane("check", "-c", config, *options, "-", input=message).stdout.decode()
    return re.findall(r"^(\w+) +(.*)", report, re.M)


def with_id(message, number):
    return re.sub(rb"Message-ID: .*", b"Message-ID: <%d@outside.test>" % number, message)


def test_the_route_is_the_one_that_the_milter_takes(sample_model):
    with Postfix() as postfix:
        settings = {"routes": ROUTES, "socket": postfix.milter_socket}
        config = postfix.folder / "check.yaml"
        config.write_text(json.dumps({"model": str(sample_model), "milter": settings}))
        with postfix_milter(postfix, sample_model, settings={"routes": ROUTES}):
            for number, (message, target, why) in enumerate([
                (BILLING, "billing", "the verdict is billing"),
                (SPORT, "support", "sport, which has no route"),
                (UNSURE, "triage", "the verdict is unsure"),
                (b"In-Reply-To: <0@outside.test>\n" + SPORT, "billing", "conversation is with"),
                (b"In-Reply-To: <1@outside.test>\n" + BILLING, "support", "conversation stayed"),
                (b"Auto-Submitted: auto-replied\n" + BILLING, "support", "automatic reply"),
                (b"Return-Path: <>\n" + BILLING, "support", "bounce"),
                (b"Delivered-To: billing@example.test\n" + BILLING, "support", "has been with"),
            ]):
                message = with_id(message, number)
                report = try_message(config, message, "Support+x@example.test")
                route = next(text for label, text in report if label == "route")
                postfix.send(message, [SUPPORT], "" if why == "bounce" else SENDER)
                [delivery] = postfix.collect(1)
                assert delivery.recipient == f"{target}@example.test"
                said = "stays" if target == "support" else f"to {delivery.recipient}"
                assert route.startswith(f"{said}, ") and why in route
                verdict = dict(report)["verdict"]
                assert verdict.startswith(delivery.message["X-Mailvane-Category"])
                assert f"confidence={verdict[-4:]}" in delivery.message["X-Mailvane-Status"]
        assert report[-1] == ("route", "when it was new: to billing@example.test, as the verdict "
                                       "is billing")


def test_each_addressee_gets_their_own_model_and_settings(sample_model, tmp_path):
    mailvane("train", "-m", tmp_path / "users/ann", f"money={SAMPLE_TRAIN}/billing.mbox",
             f"fun={SAMPLE_TRAIN}/sport.mbox", f"trips={SAMPLE_TRAIN}/travel.mbox")
    (tmp_path / "users/bob").mkdir()
    (tmp_path / "desk").symlink_to(sample_model)
    config = tmp_path / "mailvane.yaml"
    config.write_text(json.dumps({
        "model": str(sample_model), "model_template": "users/{user}",
        "template": {"exclude": ["out"]},
        "models": [{"recipients": SUPPORT, "model": "desk", "min_confidence": 1}],
    }))
    message = re.sub(rb"To: .*", b'To: "Lee, Ann" <ann@a.test>, all: bob@a.test, out@a.test;\n'
                                 b"Cc: support@example.test,\n cat@a.test", BILLING)
    report = "".join(f"{label} {text}\n" for label, text in try_message(config, message))
    assert re.fullmatch(
        r'message .*\n'
        r'to ann@a.test\nmodel .*/ann \(\w+\), by "model_template"\nverdict .*money.*\nroute .*\n'
        r'to bob@a.test\nmodel .*/bob, by "model_template": no model .*\nroute .*\n'
        r'to out@a.test\nmodel none .*\nroute .*\n'
        r'to support@.*\nmodel .*"models"\nverdict unsure: low-confidence; billing .*\nroute .*\n'
        r'to cat@a.test\nmodel .*, the default\nverdict billing.*\nroute stays.*\n'
        r'headers unsure, as the recipients have different models\n', report), report


@pytest.mark.parametrize("recipient, expected", [
    ("help@example.org", ("route", "to billing@example.org, as the verdict is billing")),
    ("ann@outside.test", ("headers", 'none, as ann@outside.test is not in "milter.recipients"')),
])
def test_the_manuals_alias_and_an_unlisted_recipient(sample_model, tmp_path, recipient, expected):
    config = tmp_path / "mailvane.yaml"
    config.write_text(recipe("Aliases of a routed address", "yaml", page="postfix.md")
                      + f"  recipients: [example.org]\nmodel: {sample_model}\n")
    assert try_message(config, BILLING, recipient)[-1] == expected


def test_a_message_needs_a_recipient(sample_model):
    result = mailvane("check", "-c", "/dev/null", "-m", sample_model, "-",
                      input="Subject: Hello\n\nHello\n", status=EX_USAGE)
    assert "--recipient" in result.stderr
