"""`classify --batch`, as another program's long-lived child."""

import contextlib
import json
import os
import select
import shutil
import subprocess
import sys

from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, mailvane, program, run
from support.recipes import recipe
from support.stores import json_lines

BILLING = SAMPLE_UNSEEN / "billing-en.eml"


@contextlib.contextmanager
def child(model, errors=None):
    """A function that sends a line and returns the answer, while the pipe stays open."""
    with subprocess.Popen(
        [program("mailvane"), "classify", "--batch", "-m", model],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, bufsize=0,
    ) as process:
        def ask(path, end=b"\n"):
            process.stdin.write(os.fsencode(path) + end)
            assert select.select([process.stdout], [], [], 60)[0], "no answer"
            return json.loads(process.stdout.readline())

        yield ask
        assert process.communicate()[0] == b"" and process.returncode == 0


def test_each_path_is_answered_at_once_as_classify_would(sample_model):
    paths = sorted(SAMPLE_UNSEEN.iterdir())
    with child(sample_model) as ask:
        assert [ask(path) for path in paths] == json_lines("classify", "-m", sample_model, *paths)
        assert ask(BILLING, end=b"\r\n")["category"] == "billing"


def test_any_other_line_gets_one_error_and_the_child_goes_on(sample_model, tmp_path):
    with child(sample_model) as ask:
        for path in ["", "-", "absent", f"{BILLING}\rx", tmp_path, SAMPLE_TRAIN / "sport.mbox"]:
            assert list(ask(path)) == ["source", "error"]
            assert ask(BILLING)["category"] == "billing"


def test_a_new_version_is_used_once_it_is_whole(sample_model, tmp_path):
    model = shutil.copytree(sample_model, tmp_path / "model", symlinks=True)
    with open(tmp_path / "errors", "w") as errors, child(model, errors) as ask:
        assert ask(BILLING)["category"] == "billing"
        mailvane("train", "--force", "-m", model, f"money={SAMPLE_TRAIN}/billing.mbox",
                 f"sport={SAMPLE_TRAIN}/sport.mbox")
        (model / "current/sr").rename(tmp_path / "late")
        assert [ask(BILLING)["category"] for _ in range(2)] == ["billing"] * 2
        (tmp_path / "late").rename(model / "current/sr")
        assert ask(BILLING)["best"] == "money"
    assert (tmp_path / "errors").read_text().count("keeping model") == 1


def test_paths_on_the_command_line_are_refused(sample_model):
    result = mailvane("classify", "--batch", "-m", sample_model, BILLING, status=os.EX_USAGE)
    assert "standard input" in result.stderr


def test_the_manuals_program(sample_model):
    script = recipe("From your own program", "python", page="other-servers.md", replacements={
        '"mailvane", "classify"': f'"{program("mailvane")}", "classify", "-m", "{sample_model}"',
    })
    script += "import sys\nprint(*map(category, sys.argv[1:]))\n"
    result = run(sys.executable, "-c", script, BILLING, SAMPLE_UNSEEN / "unsure-en.eml")
    assert result.stdout == "billing None\n"
