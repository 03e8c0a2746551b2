"""The man pages and the bash completion say what the programs' own --help says."""

import re

import pytest

from support.programs import SOURCE, mailvane, program, run

EVERYWHERE = {"--config", "--help", "--version"}


def commands():
    return re.findall(r"^  ([a-z]+) ", mailvane("--help").stdout, re.M)


def options_in_help(*command):
    """Each long option, with its letter or None."""
    found = re.findall(r"^ +(?:(-.), )?(--\S+)", run(*command, "--help").stdout, re.M)
    return {name: letter or None for letter, name in found}


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def sections(page):
    """The rendered page's sections and subsections, by title."""
    text = run("mandoc", "-T", "ascii", "-O", "width=1000", SOURCE / "docs/man" / page).stdout
    parts = re.split(r"^(?:   )?(\S.*)\n", re.sub(".\b", "", text), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def described(section):
    """The options that head a paragraph."""
    return options_in(" ".join(re.findall(r"^     (-.*)", section, re.M)))


def test_mailvane_page_has_every_command_and_no_other():
    assert [title for title in sections("mailvane.1") if title.islower()] == commands()


def test_mailvane_page_has_each_commands_options():
    page = sections("mailvane.1")
    for command in commands():
        options = options_in_help(program("mailvane"), command)
        synopsis = page[command].split("\n\n")[0]
        expected = {letter or name for name, letter in options.items() if name not in EVERYWHERE}
        assert options_in(synopsis) == expected, command
        assert set(options) <= described(page["OPTIONS"] + page[command]), command


def test_milter_page_has_its_options():
    options = options_in_help(program("mailvane-milter"))
    expected = set(options) | set(filter(None, options.values()))
    assert described(sections("mailvane-milter.8")["OPTIONS"]) == expected


def complete(line):
    name, *words = line.split(" ")
    script = """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _mailvane "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    completion = SOURCE / "packaging/completion.bash"
    return run("bash", "-c", script, completion, program(name), *words).stdout.split()


@pytest.mark.parametrize("line, choices", [
    ("mailvane c", ["classify", "check"]),
    ("mailvane train --f", ["--force"]),
    ("mailvane classify --f", []),
    ("mailvane eval --method ", ["combined", "imcm", "sr", "nb"]),
    ("mailvane classify ", []),
    ("mailvane-milter --m", ["--model", "--method"]),
    ("mailvane-milter -c x --s", ["--socket"]),
])
def test_completion(line, choices):
    assert complete(line) == choices
