"""What every command shares: help, options over the file, and exit codes."""

import json
import re
import shutil

import pytest

from support.programs import BUILD, SAMPLE_TRAIN, SAMPLE_UNSEEN, mailvane, needs_root, program, run

COMMANDS = (
    "train classify eval report explain filter terms related suggest info rollback check"
).split()
MESSAGE = SAMPLE_UNSEEN / "billing-en.eml"
EX_USAGE, EX_NOINPUT, EX_UNAVAILABLE, EX_IOERR, EX_CONFIG = 64, 66, 69, 74, 78


def test_help_lists_every_command():
    assert re.findall(r"^  (\w+) ", mailvane("--help").stdout, re.M) == COMMANDS
    assert mailvane(status=EX_USAGE).stderr == mailvane("--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_that_fits_a_terminal(command):
    text = mailvane(command, "--help").stdout
    assert text.startswith(f"Usage: mailvane {command} ") and "--config" in text
    assert max(map(len, text.splitlines())) <= 80


def test_version():
    assert re.fullmatch(r"mailvane \d+\.\d+\.\d+\n", mailvane("--version").stdout)
    assert mailvane("train", "--version").stdout == mailvane("--version").stdout


@pytest.mark.parametrize("arguments, status, reason", [
    (["clasify"], EX_USAGE, '"clasify"'),
    (["classify", "--html", "x"], EX_USAGE, "unknown option --html"),
    (["classify", "-xm", "x"], EX_USAGE, "unknown option -x"),
    (["classify", "--json=no"], EX_USAGE, "no value is allowed in --json=no"),
    (["classify", "--model"], EX_USAGE, "a value must follow --model"),
    (["classify", "-m", "x", "--precision", "98"], EX_USAGE, "--precision: expected a share"),
    (["classify", "-c", "/dev/null"], EX_USAGE, "name a model with -m"),
    (["classify", "-c", "/nonexistent/\x1b[2J"], EX_NOINPUT, "/nonexistent/?[2J"),
    (["classify", "-c", MESSAGE], EX_CONFIG, "billing-en.eml:"),
    (["info", "-m", "x", "stray"], EX_USAGE, "unexpected argument stray"),
])
def test_a_mistake_gives_one_line_and_its_exit_code(arguments, status, reason):
    result = mailvane(*arguments, status=status)
    [line] = result.stderr.splitlines()
    assert line.startswith("mailvane: ") and reason in line
    assert result.stdout == ""


def test_options_override_the_file(sample_model, tmp_path):
    config = tmp_path / "c.yaml"
    (tmp_path / "model").symlink_to(sample_model)
    config.write_text("model: model\nmethod: nb\nprecision: 100%\n")

    def verdict(*arguments):
        return json.loads(mailvane("classify", MESSAGE, "--json", *arguments).stdout)

    assert verdict("-c", config)["category"] is None
    assert verdict("-c", config)["votes"] == verdict("-m", sample_model, "--method=NB")["votes"]
    assert verdict("-c", config, "--method", "sr", "--min-confidence", "10%") == verdict(
        "-m", sample_model, "--method", "sr", "--min-confidence", "0.1"
    )
    mailvane("classify", "-c", config, "-m", tmp_path / "absent", MESSAGE, status=EX_NOINPUT)


def test_output_that_cannot_be_written_is_an_error(sample_model):
    with open("/dev/full", "w") as full:
        result = mailvane("info", "-m", sample_model, stdout=full, status=EX_IOERR)
    assert "cannot write" in result.stderr


@pytest.mark.parametrize("command", ["filter", "classify"])
def test_judging_mail_needs_no_heavy_library_and_no_second_program(sample_model, tmp_path, command):
    alone = shutil.copy(program("mailvane"), tmp_path)
    result = run(alone, command, "-m", sample_model, input=MESSAGE.read_text(),
                 env={"LD_DEBUG": "files"})
    assert "billing=" in result.stdout and "libicuuc" in result.stderr
    assert not re.search("libopenblas|liblapack|libgmime", result.stderr)


def test_a_missing_second_program_is_named(tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(program("mailvane"), tmp_path / "bin")
    result = run(alone, "train", "-m", tmp_path / "model", SAMPLE_TRAIN, status=EX_UNAVAILABLE)
    assert f"cannot run {tmp_path}/libexec/mailvane/mailvane-full" in result.stderr


def test_a_link_to_the_program_finds_the_second(tmp_path):
    (tmp_path / "link").symlink_to(program("mailvane"))
    assert "--force" in run(tmp_path / "link", "train", "--help").stdout


@needs_root
@pytest.mark.parametrize("arguments, reads_it", [
    (["classify", MESSAGE], True),
    (["classify", "-m", "model", MESSAGE], False),
    (["classify", "-c", "/dev/null", MESSAGE], False),
    (["train", "-m", "model"], True),
    (["train", SAMPLE_TRAIN], True),
    (["train", "-m", "model", "absent"], False),
    (["check", "-m", "model"], True),
])
def test_who_reads_the_installed_file(tmp_path, arguments, reads_it):
    if "CMAKE_INSTALL_PREFIX:PATH=/usr/local\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("built for another prefix")
    (tmp_path / "mailvane").mkdir()
    (tmp_path / "mailvane/mailvane.yaml").write_text("no_such_key: 1\n")
    # The mount is seen by this one command alone.
    script = 'mount --bind . /usr/local/etc && exec "$@"'
    result = run("unshare", "--mount", "sh", "-c", script, "sh", program("mailvane"), *arguments,
                 cwd=tmp_path, status=None)
    assert result.stderr.startswith("mailvane: ")
    assert ("no_such_key" in result.stderr) == reads_it
