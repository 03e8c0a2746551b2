"""Where the milter sends a routed address's mail, as its edits to the envelope show."""

import shutil
import socket

import pytest

from support.milter import Milter
from support.programs import SAMPLE_TRAIN, free_port, mailvane, wait_until
from support.verdicts import BILLING, JOBS, SPORT, UNSURE, in_thread, other_model

ROUTES = {
    "support@example.test": {
        "billing": "billing@example.test",
        "Sport": "support+sport@example.test",
        "招聘": "support@example.test",
    },
    "help@example.test": {"billing": "billing@example.test"},
    "desk@example.test": {
        "billing": "billing@example.test", "sport": "sport@example.test",
        "unsure": "triage@example.test",
    },
    "other@example.test": {"other-billing": "accounts@example.test"},
}
DESK = ["<desk@example.test>"]


@pytest.fixture(scope="module")
def router(tmp_path_factory, sample_model):
    settings = {"routes": ROUTES, "recipients": "example.test"}
    config = {"models": [{"recipients": "other@example.test", "model": other_model()}]}
    with Milter(tmp_path_factory.mktemp("m"), sample_model, None, settings, config) as milter:
        yield milter


def envelope_edits(result):
    return [" ".join(edit) for edit in result.edits if edit[0] in ("add", "delete")]


def teams(result):
    return [added[0][1:].split("@")[0] for added in result.of("add")]


@pytest.mark.parametrize("message, recipients, edits", [
    (BILLING, ["<SUPPORT+x@Example.Test>", "<ann@example.test>"],
     ["delete <SUPPORT+x@Example.Test>", "add <billing@example.test>"]),
    (BILLING, ["support@example.test"],
     ["delete support@example.test", "delete support", "add <billing@example.test>"]),
    (BILLING, ["<support@example.test>", ("<Billing@example.test>", "NOTIFY=NEVER")],
     ["delete <support@example.test>", "delete <Billing@example.test>",
      "add <billing@example.test> NOTIFY=NEVER"]),
    (BILLING, ["<support@example.test>", "<help@example.test>"],
     ["delete <support@example.test>", "delete <help@example.test>", "add <billing@example.test>"]),
    (BILLING, [("<help@example.test>", "ORCPT=rfc822;h@x.test", "X=1", "NOTIFY=NEVER")],
     ["delete <help@example.test>",
      "add <billing@example.test> NOTIFY=NEVER ORCPT=rfc822;h@x.test"]),
    (SPORT, ["<support@example.test>"],
     ["delete <support@example.test>", "add <support+sport@example.test>"]),
    (SPORT, ["<support+sport@example.test>"], []),
    (SPORT, ["<help@example.test>"], []),
    (JOBS, ["<Support@example.test>"], []),
    (UNSURE, ["<support@example.test>"], []),
    (UNSURE, DESK, ["delete <desk@example.test>", "add <triage@example.test>"]),
    (BILLING, ["<support@example.test>"] + [f"<u{n}@example.test>" for n in range(1000)], []),
    (BILLING, [f"<support+{n:0200}@example.test>" for n in range(100)], []),
], ids=lambda value: "")
def test_routes(router, message, recipients, edits):
    assert envelope_edits(router.send(message, recipients=recipients)) == edits


def test_a_route_arrives_whole_or_not_at_all(router):
    """A peek shows what the milter's first write held."""
    recipients = [f"<help+{n}@example.test>" for n in range(300)]
    for _ in range(5):
        with router.connect() as client:
            client.begin(BILLING, recipients=recipients)
            client.write(b"E")
            assert b"+<billing@example.test>\0" in client.socket.recv(65536, socket.MSG_PEEK)
            assert len(client.result().of("delete")) == 300


def test_mail_that_an_outsider_shares_is_routed_but_not_tagged(router):
    result = router.send(BILLING, recipients=["<eve@other.test>", "<help@example.test>"])
    assert result.edits == [("delete", "<help@example.test>"), ("add", "<billing@example.test>")]


def test_bounces_and_automatic_replies_stay(router):
    assert teams(router.send(BILLING, recipients=DESK, sender="<>")) == []
    assert teams(router.send(UNSURE, recipients=DESK, sender="<>")) == []
    assert teams(router.send(b"Auto-Submitted: auto-replied\n" + BILLING, recipients=DESK)) == []
    router.wait_for_log("routed=0 route=automatic", 3)
    form = b"Auto-Submitted: auto-generated\n" + BILLING
    assert teams(router.send(form, recipients=DESK)) == ["billing"]


def test_each_route_is_decided_by_its_own_model(router):
    everyone = ["<ann@example.test>", "<other@example.test>", *DESK]
    for recipients in (everyone, everyone[::-1]):
        result = router.send(BILLING, recipients=recipients)
        assert sorted(teams(result)) == ["accounts", "billing"]
        assert result.status["reason"] == "mixed-models"


def test_a_reply_follows_its_thread_and_keeps_its_own_verdict(router):
    first = router.send(in_thread(BILLING, "a1"), recipients=DESK)
    assert (teams(first), "route" in first.status) == (["billing"], False)
    for message, category in [(in_thread(UNSURE, "a2", "a1"), "unsure"),
                              (in_thread(SPORT, "a3", "a2"), "sport"),
                              (in_thread(SPORT, "a4", "a1", "our-answer"), "sport")]:
        reply = router.send(message, recipients=DESK, queue_id="REPLY")
        assert (teams(reply), reply.category) == (["billing"], category)
        assert list(reply.status.items())[-1] == ("route", "thread")
    router.wait_for_log("routed=1 route=thread", 3)


def test_what_makes_no_thread(router):
    def team(message, recipients=DESK):
        return teams(router.send(message, recipients=recipients))

    assert team(in_thread(BILLING, "b1")) == ["billing"]
    old_subject = b"Subject: Re: Wrong amount on our April invoice\n\n" + SPORT.split(b"\n\n", 1)[1]
    assert team(old_subject + SPORT) == ["sport"]
    assert team(in_thread(SPORT, "b2", "b1"), ["<support@example.test>"]) == ["support+sport"]

    assert team(in_thread(SPORT, "b1")) == ["sport"]
    assert team(in_thread(UNSURE, "b3", "b1")) == ["billing"]

    assert team(in_thread(UNSURE, "c1")) == ["triage"]
    assert team(in_thread(SPORT, "c2", "c1")) == ["sport"]


def test_a_conversation_that_stayed_stays(router):
    assert teams(router.send(in_thread(JOBS, "d1"), recipients=DESK)) == []
    for message in (UNSURE, BILLING):
        assert teams(router.send(in_thread(message, "d2", "d1"), recipients=DESK)) == []


@pytest.mark.parametrize("place", ["socket", "tcp", "systemd", "named"])
def test_threads_outlast_a_restart(public_tmp, sample_model, place, monkeypatch):
    settings = {"routes": ROUTES, **({"route_memory": "kept"} if place == "named" else {})}
    if place == "systemd":
        monkeypatch.setenv("STATE_DIRECTORY", str(public_tmp))
    names = {"socket": "m.sock.routes", "tcp": "milter.yaml.routes", "systemd": "routes"}
    file = public_tmp / names.get(place, "kept")
    milter = Milter(public_tmp, sample_model, f"inet:{free_port()}" if place == "tcp" else None,
                    settings)
    with milter:
        milter.send(in_thread(BILLING, "stopped"), recipients=DESK)
    with milter:
        size = file.stat().st_size
        milter.send(in_thread(SPORT, "killed"), recipients=DESK)
        wait_until(lambda: file.stat().st_size > size, "the write")
        milter.process.kill()
        milter.process.wait()
    assert file.stat().st_mode & 0o777 == 0o600
    assert not any(word in file.read_bytes() for word in (b"stopped", b"billing", b"desk"))
    with file.open("ab") as torn:
        torn.write(b"\xff" * 31)
    with milter:
        for first, team in [("stopped", "billing"), ("killed", "sport")]:
            assert teams(milter.send(in_thread(UNSURE, "r", first), recipients=DESK)) == [team]


@pytest.mark.parametrize("path, reason", [("precious", "some other file"), ("no/x", "No such")])
def test_routes_and_threads_work_without_the_file(public_tmp, sample_model, path, reason):
    (public_tmp / "precious").write_text("precious " * 9)
    with Milter(public_tmp, sample_model, settings={"routes": ROUTES, "route_memory": path}) as m:
        m.wait_for_log(reason)
        m.send(in_thread(BILLING, "1"), recipients=DESK)
        assert teams(m.send(in_thread(SPORT, "2", "1"), recipients=DESK)) == ["billing"]
    assert (public_tmp / "precious").read_text() == "precious " * 9


def test_a_thread_that_was_moved_follows_after_training(public_tmp):
    archive, model = public_tmp / "archive", public_tmp / "model"
    shutil.copytree(SAMPLE_TRAIN, archive)
    mailvane("train", "-m", model, archive)
    question = in_thread(BILLING, "question")
    with Milter(public_tmp, model, settings={"routes": ROUTES}) as milter:
        assert teams(milter.send(question, recipients=DESK)) == ["billing"]
        with (archive / "sport.mbox").open("ab") as folder:
            folder.write(b"\nFrom ann@example.test Mon Jan  4 12:00:00 2027\n" + question)
        mailvane("train", "-m", model, "--force", archive)
        milter.wait_for_log("loaded model", 2)
        reply = milter.send(in_thread(BILLING, "reply", "question"), recipients=DESK)
        assert (teams(reply), reply.status["route"]) == (["sport"], "thread")
