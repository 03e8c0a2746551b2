"""Neither other sessions, nor a disk that hangs, nor a lack of descriptors holds up mail."""

import contextlib
import os
import resource
import signal
import time

import pytest

from support.milter import Milter
from support.postfix import RECIPIENT, SENDER, Postfix, with_crlf
from support.programs import free_port, wait_until
from support.verdicts import BILLING, other_model, publish

both_sockets = pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])


@contextlib.contextmanager
def suspended(milter):
    """So that it finds all that is sent meanwhile ready at once."""
    milter.reload()  # by which time libmilter has set every connection aside
    milter.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, milter.process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        milter.process.send_signal(signal.SIGCONT)


@both_sockets
@pytest.mark.parametrize("count", [4, 200])
def test_half_sent_packets(public_tmp, sample_model, tcp, count):
    """Postfix leaves half a packet whenever a quiet client's commands have filled its buffer."""
    with Milter(public_tmp, sample_model, f"inet:{free_port()}" if tcp else None) as milter:
        with contextlib.ExitStack() as stack:
            quiet = [stack.enter_context(milter.connect()) for _ in range(count)]
            last = stack.enter_context(milter.connect())
            last.begin(BILLING)
            last.socket.settimeout(20)
            with suspended(milter):
                for client in quiet:
                    client.socket.sendall(b"\0\0\1\0Mhalf")
                last.write(b"E")
            assert last.result().category == "billing"


def test_quiet_sessions_behind_postfix(sample_model):
    def name_a_long_sender(client):
        assert client.mail("x" * 1500 + "@outside.test")[0] == 250

    with Postfix() as postfix, contextlib.ExitStack() as stack:
        milter = stack.enter_context(
            Milter(postfix.folder / "filter", sample_model, postfix.milter_socket))
        *quiet, last = [stack.enter_context(postfix.smtp()) for _ in range(5)]
        for client in [*quiet, last]:
            client.ehlo()
        for client in quiet * 2:
            name_a_long_sender(client)
            client.rset()
        last.mail(SENDER)
        last.rcpt(RECIPIENT)
        message = with_crlf(BILLING)
        with suspended(milter):
            for client in quiet:
                name_a_long_sender(client)
            last.send(b"BDAT %d LAST\r\n%s" % (len(message), message))
            time.sleep(0.3)  # Postfix gives no sign of having passed it on
        assert last.getreply()[0] == 250


def test_a_configuration_that_cannot_be_read_in_time(public_tmp, sample_model):
    model = publish(sample_model, public_tmp / "model").parent
    with Milter(public_tmp, model) as milter:
        milter.config_path.unlink()
        os.mkfifo(milter.config_path)
        milter.process.send_signal(signal.SIGUSR1)
        milter.wait_for_log("reloading on")
        assert milter.send(BILLING).category == "billing"
        publish(other_model(), model)
        wait_until(lambda: milter.send(BILLING).category == "other-billing", "the new model")
        milter.wait_for_log("no answer from the disk")


def test_out_of_descriptors(public_tmp, sample_model):
    with Milter(public_tmp, sample_model) as milter:
        with contextlib.ExitStack() as stack:
            first = stack.enter_context(milter.connect())
            resource.prlimit(milter.process.pid, resource.RLIMIT_NOFILE, (64, 64))
            with pytest.raises(ConnectionError):
                for _ in range(64):
                    stack.enter_context(milter.connect())
            milter.wait_for_log("out of file descriptors")
            assert first.send(BILLING).category == "billing"
        wait_until(milter.answers, "a free descriptor")
        assert milter.send(BILLING).category == "billing"
