"""The tree keeps to the layers of docs/architecture.md."""

import re
from collections import Counter

import pytest

from support.programs import BUILD, SOURCE, run

# From the lowest up.
LAYERS = re.search(r"foreach\(layer([^)]*)", (SOURCE / "CMakeLists.txt").read_text())[1].split()
PROGRAMS = ["trainer/cli", "milter"]
PACKAGES = {
    "archive.h": "ARCHIVE", "glib.h": "GLIB", "gmime/": "GMIME", "unicode/": "ICU",
    "jansson.h": "JANSSON", "cblas.h": "LAPACKE", "lapacke.h": "LAPACKE", "libxml/": "XML",
    "xxhash.h": "XXHASH", "yaml.h": "YAML",
}
PRINTING = {
    "stdout", "stderr", "printf", "__printf_chk", "vprintf", "puts", "putchar", "perror", "warn",
    "warnx", "err", "errx", "syslog", "__syslog_chk", "g_print", "g_printerr",
}


def listing(layer):
    return (SOURCE / layer / "CMakeLists.txt").read_text()


def library(layer):
    return re.search(r"add_library\((\w+)", listing(layer))[1]


def includes(layer):
    """Each other layer or outside package that the layer includes from, with a file that does."""
    homes = {f"{other}/": other for other in LAYERS} | PACKAGES
    return {
        home: path.name
        for path in (SOURCE / layer).rglob("*.[ch]")
        for header in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.M)
        for start, home in homes.items() if header.startswith(start) and home != layer
    }


def links(layer):
    homes = {library(other): other for other in LAYERS}
    homes |= {f"PkgConfig::{package}": package for package in PACKAGES.values()}
    lists = re.findall(rf"target_link_libraries\({library(layer)}\s(.*?)\)", listing(layer), re.S)
    return {homes[word] for word in " ".join(lists).split() if word in homes}


@pytest.mark.parametrize("layer", LAYERS)
def test_includes_and_links_run_down(layer):
    above = LAYERS[LAYERS.index(layer):]
    assert {home: path for home, path in includes(layer).items() if home in above} == {}
    assert not links(layer) & set(above)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_library_links_what_it_includes_and_nothing_else(layer):
    reached = links(layer)
    for lower in reversed(LAYERS):
        if lower in reached:
            reached |= links(lower)
    assert {home: path for home, path in includes(layer).items() if home not in reached} == {}
    assert links(layer) <= set(includes(layer))


def test_the_milter_uses_nothing_of_the_trainer():
    assert not [home for home in includes("milter") if home.startswith("trainer/")]


@pytest.mark.parametrize("layer", [name for name in LAYERS if name not in PROGRAMS])
def test_only_the_programs_print(layer):
    forbidden = PRINTING | ({"exit", "_exit"} if layer.startswith("model/") else set())
    symbols = run("nm", "--undefined-only", "--print-file-name", f"lib{library(layer)}.a",
                  cwd=BUILD / layer).stdout.splitlines()
    assert symbols and [line for line in symbols if line.split()[-1] in forbidden] == []


def test_no_two_modules_share_a_name():
    names = Counter(path.name for layer in LAYERS for path in (SOURCE / layer).rglob("*.h"))
    assert [name for name, count in names.items() if count > 1] == []
