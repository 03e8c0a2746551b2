"""A throwaway view of this machine, in which a test may install packages. It needs root."""

import os
import subprocess
from pathlib import Path

import pytest

from support.programs import run

# Whatever is written lands in memory. With a new /run and no network, nothing inside can reach
# the machine's systemd, and with a new /var/spool, nothing can reach its mail.
ENTER = """
mount -t tmpfs tmpfs "$1"
cd "$1"
mkdir root
for folder in / /etc /usr /var; do
    [ $folder = / ] || mountpoint -q $folder || continue
    mkdir -p "layers$folder/upper" "layers$folder/work"
    mount -t overlay overlay "root$folder" \\
        -o "lowerdir=$folder,upperdir=layers$folder/upper,workdir=layers$folder/work"
done
mount --rbind /dev root/dev
mount -t proc proc root/proc
for folder in /home /run /srv /tmp /var/spool; do
    mount -t tmpfs -o mode=755 tmpfs "root$folder"
done
chmod 1777 root/tmp
exec chroot root sh -c 'echo ready; read -r _'
"""


class PrivateRoot:
    """Lasts for a `with` block. `folder` is an empty folder to mount it on."""

    def __init__(self, folder):
        self.folder = folder
        self.keeper = None

    def __enter__(self):
        self.keeper = subprocess.Popen(
            ["unshare", "--mount", "--net", "sh", "-ec", ENTER, "sh", self.folder],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        )
        if self.keeper.stdout.readline() != "ready\n":
            pytest.skip(f"no private root here: {self.keeper.communicate()[1]}")
        return self

    def __exit__(self, *error):
        self.keeper.communicate()

    def command(self, *words):
        """The command line that runs `words` inside, in a clean environment."""
        return [
            "nsenter", f"--target={self.keeper.pid}", "--mount", "--net", "--root", "--wd",
            "env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8", *map(str, words),
        ]

    def run(self, *words, **options):
        """Like programs.run(), inside."""
        return run(*self.command(*words), **options)

    def shell(self, script, **options):
        """Run a script inside, and return its output."""
        return self.run("sh", "-ec", script, **options).stdout

    def write(self, path, content):
        self.run("sh", "-c", 'cat >"$0"', path, input=content)

    def path(self, inside):
        return Path(f"/proc/{self.keeper.pid}/root{inside}")

    def copy_tree(self, tree):
        # tar runs inside, so that no link can lead out, and leaves /lib a link.
        packed = run("tar", "-C", tree, "-c", *os.listdir(tree), text=False).stdout
        self.run("tar", "-C", "/", "-x", "--keep-directory-symlink", "--no-overwrite-dir",
                 input=packed)

    def add_users(self, *names, options="--system"):
        for name in names:
            self.shell(f"getent passwd {name} || useradd --user-group {options} {name}")
