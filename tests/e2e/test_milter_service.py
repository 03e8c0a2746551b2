"""The milter as a daemon: its options, socket, user, log and way of stopping."""

import fcntl
import grp
import os
import pwd
import re
import shutil
import socket
import stat
from pathlib import Path

import pytest

from support.milter import STAGES, Milter
from support.programs import free_port, needs_root, program, run, wait_until
from support.verdicts import BILLING, FORGED, UNSURE, publish, truncate


def refusal(milter):
    """The one line with which a milter declines to start."""
    result = run(*milter.command, status=None)
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    return line


def test_help_and_version():
    assert "--socket" in run(program("mailvane-milter"), "--help").stdout
    assert re.fullmatch(
        r"mailvane-milter [\d.]+\n", run(program("mailvane-milter"), "--version").stdout
    )


@pytest.mark.parametrize("words, complaint", [
    (["--sokket"], "unknown option --sokket"),
    (["stray"], "stray"),
    (["-m"], "-m needs a value"),
    (["--method", "svm"], "expected combined"),
    (["--socket", "inet:70000"], "expected unix:PATH"),
    (["--socket", "unix:/" + "x" * 200], "1 to 107 bytes"),
])
def test_bad_options(public_tmp, sample_model, words, complaint):
    milter = Milter(public_tmp, sample_model)
    milter.command += words
    assert complaint in refusal(milter)


@pytest.mark.parametrize("settings, complaint", [
    ({"user": "no-such-user"}, 'no user "no-such-user"'),
    ({"socket_group": "no-such-group"}, 'no group "no-such-group"'),
    ({"socket": "unix:milter/m.sock"}, "full path"),
    ({"trusted_clients": ["localhost"]}, "expected an IP address"),
])
def test_bad_settings(public_tmp, sample_model, settings, complaint):
    assert complaint in refusal(Milter(public_tmp, sample_model, settings=settings))


def test_a_stale_socket_is_replaced_but_never_a_live_one(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as first:
        assert "another program is listening" in refusal(first)
        assert first.send(BILLING).category == "billing"
        first.process.kill()
        first.process.wait()
    assert (public_tmp / "m.sock").is_socket()
    with Milter(public_tmp, sample_model) as second:
        assert second.send(BILLING).category == "billing"
    assert not (public_tmp / "m.sock").exists()


def test_a_file_is_not_taken_for_a_stale_socket(public_tmp, sample_model):
    (public_tmp / "m.sock").write_text("precious")
    assert "not a socket" in refusal(Milter(public_tmp, sample_model))
    assert (public_tmp / "m.sock").read_text() == "precious"


@pytest.mark.parametrize("form", ["inet:{}", "inet:127.0.0.1:{}", "inet:{}@localhost"])
def test_tcp_listens_on_loopback(public_tmp, sample_model, form):
    port = free_port()
    with Milter(public_tmp, sample_model, form.format(port)) as milter:
        listening = re.findall(rf"(\w+):{port:04X} \S+ 0A", Path("/proc/net/tcp").read_text())
        assert listening == ["0100007F"]
        assert "in use" in refusal(milter)
        assert milter.send(BILLING).category == "billing"


@pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])
def test_the_only_round_trip_is_the_one_that_tcp_needs(public_tmp, sample_model, tcp):
    with Milter(public_tmp, sample_model, f"inet:{free_port()}" if tcp else None) as milter:
        with milter.connect() as client:
            answered = [code for code, flags in STAGES.items() if not client.steps & sum(flags)]
    assert answered == ([b"T"] if tcp else [])


@needs_root
def test_privileges_are_dropped_once_the_socket_is_ready(public_tmp, sample_model):
    nobody = pwd.getpwnam("nobody")
    version = publish(sample_model, public_tmp / "model")
    for path in [version, *version.iterdir()]:
        shutil.chown(path, "nobody")
    path = public_tmp / "made/m.sock"
    settings = {"user": "nobody", "socket_group": "mail", "socket_mode": "0660"}
    with Milter(public_tmp, version.parent, f"unix:{path}", settings, umask=0o077) as milter:
        assert milter.send(BILLING).category == "billing"
        assert stat.S_IMODE(path.stat().st_mode) == 0o660
        assert path.stat().st_gid == grp.getgrnam("mail").gr_gid
        status = Path(f"/proc/{milter.process.pid}/status").read_text()
        ids = dict(re.findall(r"^(Uid|Gid|Groups):(.*)", status, re.M))
        assert set(ids["Uid"].split()) == {str(nobody.pw_uid)}
        assert set((ids["Gid"] + ids["Groups"]).split()) == {str(nobody.pw_gid)}


@pytest.fixture
def mailbox(public_tmp):
    """A datagram socket, as systemd and syslog have."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(str(public_tmp / "log"))
        datagrams.settimeout(60)
        yield datagrams


def test_systemd_is_told(public_tmp, sample_model, mailbox):
    environment = {**os.environ, "NOTIFY_SOCKET": mailbox.getsockname()}
    with Milter(public_tmp, sample_model, env=environment) as milter:
        assert mailbox.recv(100) == b"READY=1"
        assert milter.send(BILLING).category == "billing"
    assert mailbox.recv(100) == b"STOPPING=1"


def test_a_damaged_model_stops_a_start_by_hand_but_not_systemd(public_tmp, sample_model, mailbox):
    model = publish(sample_model, public_tmp / "model", damage=truncate).parent
    command = Milter(public_tmp, model).command
    result = run("env", "-u", "NOTIFY_SOCKET", *command, status=os.EX_DATAERR)
    assert re.fullmatch("mailvane-milter: .* is damaged .*: retrain or roll back\n", result.stderr)
    assert not (public_tmp / "m.sock").exists()

    environment = {**os.environ, "NOTIFY_SOCKET": mailbox.getsockname()}
    with Milter(public_tmp, model, env=environment) as m:
        assert mailbox.recv(100) == b"READY=1"
        m.wait_for_log("is damaged")
        result = m.send(FORGED + BILLING)
        assert (result.reply, len(result.of("delete header")), result.headers) == ("c", 5, {})
        publish(sample_model, model)
        wait_until(lambda: m.send(BILLING).category == "billing", "the mended model")


def test_sigterm_finishes_the_message_in_flight(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter:
        with milter.connect(), milter.connect(steps=0x7F) as client:
            client.begin(BILLING)
            milter.process.terminate()
            milter.wait_for_log("stopping")
            with pytest.raises(TimeoutError):
                client.socket.settimeout(1.5)  # longer than it waits for mail that comes later
                client.socket.recv(1)
            client.socket.settimeout(60)
            assert client.finish().category == "billing"
            assert milter.process.wait(60) == 0
    assert "unfinished" not in milter.log


def test_a_second_sigterm_does_not_wait(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter, milter.connect(steps=0x7F) as client:
        client.begin(BILLING)
        milter.process.terminate()
        milter.wait_for_log("stopping")
        milter.stop()
    assert "default action: 1" in milter.log


def flood(milter):
    """More log lines than every buffer holds, and a complaint from libmilter besides."""
    with milter.connect() as client:
        for _ in range(1000):
            assert client.send(UNSURE, queue_id="Q" * 1500).category == "unsure"
    with pytest.raises(ConnectionError):
        milter.connect(steps=0x1)  # too few options to work with
    assert milter.send(BILLING).category == "billing"


def test_a_blocked_log_costs_lines_and_no_mail(public_tmp, sample_model):
    unread, pipe = os.pipe()
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096)
    with Milter(public_tmp, sample_model, settings={"metrics_file": "m.prom"}, stderr=pipe) as m:
        flood(m)
    os.close(unread)
    os.close(pipe)
    text = (public_tmp / "m.prom").read_text()
    assert re.search(r"^mailvane_log_lines_lost_total [1-9]", text, re.M)
    assert re.search(r'^mailvane_errors_total{kind="protocol"} [1-9]', text, re.M)


@needs_root
def test_syslog_and_a_stuck_one(public_tmp, sample_model, mailbox):
    if run("unshare", "--mount", "true", status=None).returncode != 0:
        pytest.skip("cannot make a private /dev/log")
    milter = Milter(public_tmp, sample_model, settings={"log": "syslog"})
    private_dev = 'mount -t tmpfs none /dev && ln -s "$0" /dev/log && exec "$@"'
    milter.command[:0] = ["unshare", "--mount", "sh", "-c", private_dev, mailbox.getsockname()]
    with milter:
        milter.send(BILLING, queue_id="ONE")
        line = wait_until(lambda: re.search(rb"<(\d+)>.* (\S+)\[\d+]: ONE: ", mailbox.recv(4096)))
        assert line.groups() == (b"22", b"mailvane-milter")  # mail.info
        flood(milter)
    assert milter.log == ""
