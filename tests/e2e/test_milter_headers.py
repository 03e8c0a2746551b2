"""What the milter writes into a message, seen through the protocol."""

import base64
import re

import pytest

from support.milter import Milter, decode
from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, free_port, mailvane
from support.verdicts import (
    BILLING, CATEGORY, FORGED, JOBS, OUR_HEADERS, SPORT, STATUS, UNSURE, VOTES, assert_agrees,
    classify,
)


@pytest.fixture(scope="module")
def milter(tmp_path_factory, sample_model):
    with Milter(tmp_path_factory.mktemp("m"), sample_model, f"inet:{free_port()}") as running:
        yield running


@pytest.fixture(scope="module")
def subject_milter(tmp_path_factory, sample_model):
    config = {"headers": {"subject_tag": True}}
    socket = f"inet:{free_port()}"
    with Milter(tmp_path_factory.mktemp("m"), sample_model, socket, config=config) as running:
        yield running


@pytest.mark.parametrize("method", ["combined", "imcm", "sr", "nb"])
def test_verdicts_are_those_of_classify(public_tmp, sample_model, method):
    paths = sorted(SAMPLE_UNSEEN.iterdir())
    with Milter(public_tmp, sample_model, config={"method": method}) as milter:
        with milter.connect() as client:
            results = [client.send(path.read_bytes()) for path in paths]
    verdicts = classify(sample_model, "--method", method, *paths)
    for result, verdict in zip(results, verdicts, strict=True):
        assert [edit[:2] for edit in result.edits] == [("add header", name) for name in OUR_HEADERS]
        assert_agrees(result.headers, verdict)
        assert result.status["method"] == method
        assert float(result.status["confidence"]) == pytest.approx(verdict["confidence"], abs=0.006)


def test_status_shows_each_method_and_the_model(milter):
    assert re.fullmatch(
        r"confidence=[01]\.\d\d; method=combined; imcm=billing:\d+/\d+; sr=billing; "
        r"model=[0-9a-f]{8}",
        milter.send(BILLING).headers[STATUS],
    )


@pytest.mark.parametrize("message", [b"", b"Subject:\n", UNSURE, b"\n\n\0\xff\xfe"])
def test_next_to_nothing_is_unsure_with_a_reason(milter, message):
    result = milter.send(message)
    assert list(result.headers) == OUR_HEADERS
    assert result.category == "unsure"
    assert result.status["reason"] in ("too-little-text", "unfamiliar", "undecodable")


def test_status_names_the_limit(milter):
    result = milter.send(BILLING + b"invoice payment refund\n" * 20000)
    assert (result.reply, result.status["limit"]) == ("c", "text")


def test_a_header_larger_than_a_usual_packet(milter):
    assert milter.send(b"X-Long: " + b"a" * 200000 + b"\n" + BILLING).category == "billing"


def test_an_mta_that_wants_every_stage_answered(milter):
    with milter.connect(steps=0x7F) as client:
        assert client.send(BILLING).category == "billing"
    assert "libmilter" not in milter.log


def test_an_aborted_message_leaves_nothing_behind(milter):
    with milter.connect() as client:
        client.begin(FORGED + SPORT, user="ann")
        client.abort()
        client.abort()
        assert client.send(BILLING) == milter.send(BILLING)


def test_forged_headers_go_first_and_from_the_last(milter):
    assert milter.send(FORGED + BILLING).edits == [
        ("delete header", CATEGORY, 3),
        ("delete header", CATEGORY, 2),
        ("delete header", CATEGORY, 1),
        ("delete header", VOTES, 1),
        ("delete header", STATUS, 1),
        *milter.send(BILLING).edits,
    ]


def test_only_a_flood_of_forged_headers_is_refused(milter):
    flood = b"X-Mailvane-Votes: a\nX-Mailvane-Status: b\n" * 500
    with milter.connect() as client:
        refused = client.send(flood + b"X-Mailvane-Category: c\n" + BILLING)
        assert refused.reply.startswith("y550 5.7.1 ") and not refused.edits
        assert len(client.send(flood + BILLING).of("delete header")) == 1000


@pytest.mark.parametrize("prefix", ["X-Topic", "X-Topic-"])
def test_prefix_and_votes_are_settings(public_tmp, sample_model, prefix):
    with Milter(public_tmp, sample_model, config={"headers": {"prefix": prefix, "votes": 1}}) as m:
        result = m.send(b"x-topic-category: forged\nX-Topic-Other: kept\n" + FORGED + BILLING)
        assert result.of("delete header") == [("X-Topic-Category", 1)]
        assert re.fullmatch(r"billing=\d+", result.headers["X-Topic-Votes"])
        m.configure(config={"headers": {"votes": 0}})
        m.reload()
        assert list(m.send(BILLING).headers) == [CATEGORY, STATUS]


AWKWARD = {
    "billing": 'a, b; model: "x"\\',
    "sport": "体育" * 42,
    "support": "Café & thé",
    "travel": "t" * 255,
    "招聘": "招聘",
}


def test_any_name_stays_text(public_tmp):
    archives = [f"{name}={SAMPLE_TRAIN / source}.mbox" for source, name in AWKWARD.items()]
    mailvane("train", "-m", public_tmp / "model", *archives)
    config = {"headers": {"votes": 5, "subject_tag": True}}
    with Milter(public_tmp, public_tmp / "model", config=config) as milter:
        for source, message in [("billing", BILLING), ("sport", SPORT), ("招聘", JOBS)]:
            result = milter.send(message)
            assert result.category == AWKWARD[source]
            votes = re.findall(r'("(?:\\.|[^"])*"|[^,=]+)=\d+(?:, |$)', result.headers[VOTES])
            names = {re.sub(r"\\(.)", r"\1", name.strip('"')) for name in votes}
            assert names == set(AWKWARD.values())
            for name, value in result.of("add header")[1:]:
                for line in f"{name}: {value}".split("\n"):
                    assert line.isascii() and line.isprintable()
                    assert len(line) <= 76 or "t" * 255 in line
            tagged = subject_after(milter, "hello", message)
            assert decode(tagged) == f"[{AWKWARD[source]}] hello"
            assert subject_after(milter, tagged, message) == tagged


def encoded(text):
    return f"=?UTF-8?B?{base64.b64encode(text.encode()).decode()}?="


def subject_after(milter, subject, message):
    rest = re.sub(rb"^Subject:.*\n(?:[ \t].*\n)*", b"", message, flags=re.M)
    changes = milter.send(f"Subject: {subject}\n".encode() + rest).of("change header")
    return changes[0][2] if changes else subject


@pytest.mark.parametrize("subject, message, expected", [
    ("Hello", BILLING, "[billing] Hello"),
    ("", BILLING, "[billing]"),
    ("two\n\tlines", BILLING, "[billing] two\n\tlines"),
    ("[sport] Hello", BILLING, "[billing] Hello"),
    ("[list] Hello", BILLING, "[billing] [list] Hello"),
    ("[sport] Re: [list] AW: [travel] Hello", BILLING, "[billing] Re: [list] AW: Hello"),
    ("Re: [billing] Hello", BILLING, "[billing] Re: Hello"),
    ("RE : 回复：[sport] Hello", BILLING, "[billing] RE : 回复：Hello"),
    ("=?a?Q?Re:[sport]?=", BILLING, "[billing] =?a?Q?Re:[sport]?="),
    ("Hello [sport] there", BILLING, "[billing] Hello [sport] there"),
    ("=?gb2312?B?xOO6ww==?=", BILLING, "[billing] =?gb2312?B?xOO6ww==?="),
    ("Hello", JOBS, f"{encoded('[招聘]')} Hello"),
    ("=?gb2312?B?xOO6ww==?=", JOBS, f"{encoded('[招聘] ')} =?gb2312?B?xOO6ww==?="),
    (f"{encoded('[招聘] ')} =?gb2312?B?xOO6ww==?=", BILLING, "[billing] =?gb2312?B?xOO6ww==?="),
    (encoded("Re: [招聘] 你好"), JOBS, encoded("Re: [招聘] 你好")),
    (encoded("[招聘] 你好"), BILLING, f"[billing] {encoded('[招聘] 你好')}"),
    ("x" * 985, BILLING, "[billing]\n " + "x" * 985),
    ("zzqx", UNSURE, "zzqx"),
    ("[招聘] zzqx", UNSURE, "zzqx"),
], ids=lambda value: value[:24] if isinstance(value, str) else "")
def test_subject_tag(subject_milter, subject, message, expected):
    assert subject_after(subject_milter, subject, message) == expected
    assert subject_after(subject_milter, expected, message) == expected


def test_a_missing_subject_is_added(subject_milter):
    message = re.sub(rb"Subject:.*\n", b"", BILLING)
    assert subject_milter.send(message).headers["Subject"] == "[billing]"
