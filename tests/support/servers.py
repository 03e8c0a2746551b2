"""Servers from the distribution's packages, unpacked on first need and never installed."""

import functools
import os
import shutil
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from support.programs import SOURCE, run, session_folder

MULTIARCH = sysconfig.get_config_var("MULTIARCH")
PROGRAM_FOLDERS = ["usr/sbin", "usr/bin", "sbin", "bin", "usr/lib/news/bin"]
LIBRARY_FOLDERS = [
    f"usr/lib/{MULTIARCH}", f"lib/{MULTIARCH}", "usr/lib",
    "usr/lib/dovecot", "usr/lib/man-db", "usr/lib/news", "usr/lib/postfix",
]


@dataclass(frozen=True)
class Unpacked:
    """A tree of packages, laid out as they would be under /."""

    root: Path

    def search_path(self, folders):
        return ":".join(str(self.root / name) for name in folders if (self.root / name).is_dir())

    @property
    def env(self):
        """The variables that let the tree's programs find each other and their libraries."""
        return {
            "PATH": f"{self.search_path(PROGRAM_FOLDERS)}:{os.environ['PATH']}:/usr/sbin",
            "LD_LIBRARY_PATH": self.search_path(LIBRARY_FOLDERS),
            "PYTHONPATH": str(self.root / "usr/lib/python3/dist-packages"),
        }

    def program(self, name):
        """A program in the tree. Never the machine's own, which would use the machine's set-up."""
        path = shutil.which(name, path=self.search_path(PROGRAM_FOLDERS))
        assert path, f"{name} is not in {self.root}"
        return Path(path)

    def run(self, name, *arguments, env=None, **options):
        """Run one of the tree's programs; the options are those of programs.run()."""
        return run(self.program(name), *arguments, env={**self.env, **(env or {})}, **options)


@functools.cache
def unpack(name, *suite):
    """A package, or a set from packaging/packages.txt, with the dependencies the machine lacks.

    With a suite, such as "trixie", they are that Debian release's, with every dependency.
    The tree is this session's own copy: every user can reach it, and a test may change it.
    """
    cached = run(SOURCE / "packaging/setup", "unpack", name, *suite, timeout=600).stdout.strip()
    root = session_folder() / Path(cached).name
    run("cp", "--archive", cached, root)
    return Unpacked(root)
