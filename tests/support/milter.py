"""Running mailvane-milter, and talking to it as an MTA does."""

import email.header
import json
import os
import re
import signal
import socket as sockets
import struct
import subprocess
from dataclasses import dataclass, field

from support.programs import assert_no_sanitizer_report, program, wait_until

# For each command, the flags with which a milter declines it, and declines to answer it.
STAGES = {
    b"C": (0x1, 0x1000),
    b"H": (0x2, 0x2000),
    b"M": (0x4, 0x4000),
    b"R": (0x8, 0x8000),
    b"T": (0x200, 0x10000),
    b"L": (0x20, 0x80),
    b"N": (0x40, 0x40000),
    b"B": (0x10, 0x80000),
}
ALL_ACTIONS = 0x1FF
ALL_STEPS = 0x1FFFFF
CHUNK = 65535


class Milter:
    """Runs inside a `with` block, keeping its files in `folder`.

    `settings` is the configuration's `milter` section and `config` the rest of it, both as
    dictionaries; or `config` is the path of a whole file. Other options go to subprocess.Popen.
    The socket is open to every user unless the settings say otherwise.
    """

    def __init__(self, folder, model=None, socket=None, settings=None, config=None, **options):
        folder.mkdir(exist_ok=True)
        self.socket = socket or f"unix:{folder}/m.sock"
        self.log_path = folder / "milter.log"
        if isinstance(config, os.PathLike):
            self.config_path = config
        else:
            self.config_path = folder / "milter.yaml"
            self.configure(settings, config)
        self.command = [program("mailvane-milter"), "-c", self.config_path, "--socket", self.socket]
        if model:
            self.command += ["-m", model]
        self.options = options
        self.process = None

    def configure(self, settings=None, config=None):
        whole = {**(config or {}), "milter": {"socket_mode": "0666", **(settings or {})}}
        self.config_path.write_text(json.dumps(whole, default=str, ensure_ascii=False))

    def start(self):
        with open(self.log_path, "wb") as log:
            options = {"stdin": subprocess.DEVNULL, "stderr": log, **self.options}
            self.process = subprocess.Popen(self.command, **options)
        wait_until(lambda: self.process.poll() is not None or self.answers(), "the milter")
        assert self.process.poll() is None, self.log
        return self

    def stop(self):
        """End it as a service manager would, unless the test has ended it already."""
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(60) == 0, self.log
        assert_no_sanitizer_report(self.log)

    __enter__ = start

    def __exit__(self, error_type, error, traceback):
        if error:
            self.process.kill()
            self.process.wait()
            print(self.log[-8000:])
        self.stop()

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_for_log(self, text, count=1):
        wait_until(lambda: self.log.count(text) >= count, f"{text!r} in the milter's log")

    def reload(self, signal_number=signal.SIGUSR1):
        """Signal a reload, and wait for it to succeed or fail."""
        def outcomes():
            return len(re.findall("configuration reloaded|keeping the old configuration", self.log))

        before = outcomes()
        self.process.send_signal(signal_number)
        wait_until(lambda: outcomes() > before, "the reload")

    def metrics(self):
        """Fresh values from the metrics file, if that is m.prom, without their "mailvane_"."""
        self.reload()
        text = self.config_path.with_name("m.prom").read_text()
        return {key: float(value) for key, value in re.findall(r"^mailvane_(.*) (.*)", text, re.M)}

    def answers(self):
        try:
            self.connect().close()
        except OSError:
            return False
        return True

    def connect(self, **options):
        return Client(self.socket, **options)

    def send(self, message, **envelope):
        """Pass one message on a connection of its own, and return the Result."""
        with self.connect() as client:
            return client.send(message, **envelope)


def decode(value):
    """A header value, unfolded and decoded."""
    return str(email.header.make_header(email.header.decode_header(value.replace("\n", ""))))


@dataclass
class Result:
    """What the milter did with a message."""

    reply: str = "c"
    edits: list = field(default_factory=list)  # in order: (action, argument, ...)

    def of(self, action):
        return [edit[1:] for edit in self.edits if edit[0] == action]

    @property
    def headers(self):
        """The added headers, decoded."""
        return {name: decode(value) for name, value in self.of("add header")}

    @property
    def category(self):
        return self.headers.get("X-Mailvane-Category")

    @property
    def status(self):
        return dict(item.split("=", 1) for item in self.headers["X-Mailvane-Status"].split("; "))


def strings(*items):
    return b"".join((item if isinstance(item, bytes) else item.encode()) + b"\0" for item in items)


def parse_edit(code, data):
    if code == b"m":
        name, value = data[4:].decode(errors="surrogateescape").split("\0")[:2]
        index = struct.unpack("!I", data[:4])[0]
        return ("change header", name, index, value) if value else ("delete header", name, index)
    actions = {b"h": "add header", b"+": "add", b"2": "add", b"-": "delete"}
    return (actions[code], *data.decode().split("\0")[:-1])


class Client:
    """One connection. `address` is the SMTP client's, and `steps` the protocol flags offered."""

    def __init__(self, socket, address="192.0.2.1", steps=ALL_STEPS):
        kind, _, where = socket.partition(":")
        self.socket = sockets.socket(sockets.AF_UNIX if kind == "unix" else sockets.AF_INET)
        self.socket.settimeout(60)
        self.reader = self.socket.makefile("rb")
        try:
            port = re.search(r"(?:^|:)(\d+)(?:@|$)", where)
            self.socket.connect(where if kind == "unix" else ("127.0.0.1", int(port[1])))
            self.write(b"O", struct.pack("!III", 6, ALL_ACTIONS, steps))
            _, self.actions, self.steps = struct.unpack("!III", self.read()[1][:12])
            family = b"6" if ":" in address else b"4"
            self.stage(b"C", strings("client.test") + family + b"\x04\x00" + strings(address))
            self.stage(b"H", strings("client.test"))
        except OSError:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self.reader.close()
        self.socket.close()

    def write(self, code, data=b""):
        self.socket.sendall(struct.pack("!I", len(data) + 1) + code + data)

    def read(self):
        length = self.reader.read(4)
        if len(length) < 4:
            raise ConnectionError("the milter hung up")
        packet = self.reader.read(struct.unpack("!I", length)[0])
        return packet[:1], packet[1:]

    def stage(self, code, data=b""):
        declined, unanswered = STAGES[code]
        if not self.steps & declined:
            self.write(code, data)
            if not self.steps & unanswered:
                assert self.read()[0] == b"c"

    def begin(self, message, recipients=("<ann@example.test>",), user=None, queue_id="Q1",
              sender="<sender@outside.test>"):
        """Send all but the end. A recipient may be a tuple: the address and its ESMTP arguments."""
        login = ("{auth_authen}", user) if user else ()
        self.write(b"D", b"M" + strings("i", queue_id, *login))
        self.stage(b"M", strings(sender))
        for recipient in recipients:
            self.stage(b"R", strings(*recipient if isinstance(recipient, tuple) else [recipient]))
        self.stage(b"T")
        head, _, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
        for line in filter(None, re.split(rb"\n(?![ \t])", head)):
            name, _, value = line.partition(b":")
            self.stage(b"L", strings(name, value.removeprefix(b" ")))
        self.stage(b"N")
        body = body.replace(b"\n", b"\r\n")
        for start in range(0, len(body), CHUNK):
            self.stage(b"B", body[start:start + CHUNK])

    def finish(self):
        self.write(b"E")
        return self.result()

    def result(self):
        result = Result()
        while (packet := self.read())[0] in b"hm+2-":
            result.edits.append(parse_edit(*packet))
        result.reply = (packet[0] + packet[1]).decode().rstrip("\0")
        return result

    def abort(self):
        self.write(b"A")

    def send(self, message, **envelope):
        self.begin(message, **envelope)
        return self.finish()
