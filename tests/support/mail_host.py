"""A private root as a mail server: Mailvane and a server's packages lie at their real paths."""

import contextlib
import ctypes
import socket
import subprocess

from support.private_root import PrivateRoot
from support.programs import program, run, wait_until
from support.servers import unpack

CONFIG = "/usr/local/etc/mailvane/mailvane.yaml"  # under CMake's default prefix
MODEL = "/var/lib/mailvane/model"

SET_UP = """
ip link set lo up
rm -f /etc/hosts /etc/resolv.conf
echo "127.0.0.1 mx.example.test $(hostname)\n127.0.0.1 localhost" >/etc/hosts
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
echo example.test >/etc/mailname
echo 'postmaster: root' >/etc/aliases
mount -t tmpfs -o mode=2775,gid=8 tmpfs /var/mail
rm -rf /var/lib/mailvane {replaced}
mkdir -p /usr/local/etc/mailvane /var/lib/mailvane
"""


def join_network(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), 0) != 0:
        raise OSError(ctypes.get_errno(), "setns")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class MailHost(PrivateRoot):
    """Its only network is its own loopback, which the test shares during the `with` block.

    `replaced` names the folders where the machine may have its own settings for the server.
    """

    def __init__(self, folder, packages, model, replaced=""):
        super().__init__(folder)
        self.tree, self.model, self.replaced = unpack(packages).root, model, replaced
        self.cleanup = contextlib.ExitStack()

    def __enter__(self):
        super().__enter__()
        with self.cleanup:
            self.cleanup.callback(super().__exit__)
            self.shell(SET_UP.format(replaced=self.replaced))
            self.copy_tree(self.tree)
            run("cp", "-a", self.model, self.path(MODEL))
            run("cp", "--remove-destination", program("mailvane"), self.path("/usr/bin"))
            self.shell(f"chmod -R a+rX {MODEL}")
            self.write(CONFIG, f"model: {MODEL}\n")
            outside = self.cleanup.enter_context(open("/proc/thread-self/ns/net"))
            with open(f"/proc/{self.keeper.pid}/ns/net") as inside:
                join_network(inside)
            self.cleanup.callback(join_network, outside)
            self.cleanup = self.cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self.cleanup.close()

    def start(self, *command, port):
        """Run a server until the block ends. Returns the file that has its output."""
        log = self.path(f"/tmp/{port}.log")
        with open(log, "w") as output:
            process = subprocess.Popen(self.command(*command), stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=output, start_new_session=True)
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.terminate)
        wait_until(lambda: is_listening(port) or process.poll() is not None, command[0], 120)
        assert process.poll() is None, log.read_text()
        return log
