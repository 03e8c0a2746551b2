"""The milter's connections, whose bytes must never be lost, late or mixed."""

import random
import socket
import struct

import pytest

from support.milter import Milter
from support.verdicts import BILLING, FORGED, JOBS, SPORT

LONG = SPORT + b"the match and the goal\n" * 4000
# The edits must fit the socket, as these clients read nothing until they have sent everything.
MESSAGES = [BILLING, FORGED * 10 + JOBS, LONG, b"\n", SPORT]


@pytest.fixture(scope="module")
def milter(tmp_path_factory, sample_model):
    with Milter(tmp_path_factory.mktemp("m"), sample_model) as running:
        yield running


def as_bytes(client, messages):
    """All that the client would write for these messages."""
    packets = []
    client.write = lambda code, data=b"": packets.append(
        struct.pack("!I", len(data) + 1) + code + data
    )
    for message in messages:
        client.begin(message)
        client.write(b"E")
    del client.write
    return b"".join(packets)


@pytest.mark.parametrize("largest", [9, 9000, 900_000])
def test_where_the_stream_is_cut_changes_nothing(milter, largest):
    messages = [message for message in MESSAGES if len(message) < largest * 1000]
    cuts = random.Random(largest)
    with milter.connect() as client:
        stream = memoryview(as_bytes(client, messages))
        while stream:
            stream = stream[client.socket.send(stream[:cuts.randint(1, largest)]):]
        assert [client.result() for _ in messages] == [milter.send(m) for m in messages]


def test_nothing_of_a_broken_connection_reaches_the_next(milter):
    expected = milter.send(BILLING)
    for trouble in [b"", b"\0\0\0\1Q", b"\0\0\0\1?", b"\xff\xff\xff\xffB"] * 10:
        with milter.connect() as client:
            stream = as_bytes(client, [FORGED + JOBS])
            client.socket.shutdown(socket.SHUT_RD)  # so that the edits cannot be written
            client.socket.sendall(trouble + stream + stream)
        assert milter.send(BILLING) == expected
