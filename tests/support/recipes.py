"""The manual's recipes, so that the tests run what it says."""

import email
import email.policy
import json
import os
import re

from support.programs import SAMPLE_UNSEEN, SOURCE, mailvane, run

NOBODY = 65534
FORGERY = b"X-Mailvane-Category: travel\n"

# Options for programs.run(): delivery agents refuse root, or look its home folder up.
AS_MAIL_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def recipe(heading, language, replacements=None, page="routing.md"):
    """The first code block of that language under the heading, with the test's own paths in it."""
    manual = (SOURCE / "docs" / page).read_text()
    section = manual[manual.index(f"# {heading}\n"):]
    text = re.search(rf"^```{language}\n(.*?)^```", section, re.M | re.S)[1]
    for old, new in (replacements or {}).items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def check_postfix(postfix, model, status=0, milter=None, **config):
    """What `mailvane check` says of a private Postfix."""
    path = postfix.folder / "check.yaml"
    milter = {"socket": postfix.milter_socket, **(milter or {})}
    path.write_text(json.dumps({"model": str(model), "milter": milter, **config}))
    env = {**postfix.packages.env, "MAIL_CONFIG": str(postfix.etc)}
    return mailvane("check", "-c", path, status=status, env=env).stdout


def commands_in(report):
    return re.findall(r"^ +((?:postconf|printf) .*)", report, re.M)


def follow_advice(postfix, report):
    """Run the commands that `check` printed, on a Postfix that has yet to start."""
    # Postfix waits for a file that has only just been written.
    script = "".join(f"{line}; touch -d @0 $MAIL_CONFIG/*\n" for line in commands_in(report))
    env = {**postfix.packages.env, "MAIL_CONFIG": str(postfix.etc)}
    assert run("sh", "-ec", script, env=env).stderr == ""
    return postfix


def sample(name):
    return (SAMPLE_UNSEEN / f"{name}.eml").read_bytes()


def parse(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def categories(raw):
    return parse(raw).get_all("X-Mailvane-Category", [])


def give_to_mail_user(path):
    if AS_MAIL_USER:
        run("chown", "-hR", f"{NOBODY}:{NOBODY}", path)


def copy_model(model, path):
    """A copy that the mail user can read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    run("cp", "-a", model, path)
    give_to_mail_user(path)
    return path


def make_maildir(path):
    for part in ("cur", "new", "tmp"):
        (path / part).mkdir(parents=True)


def take_new_mail(maildir):
    """Remove the one new message of a Maildir++, and return its folder's name and its bytes."""
    [path] = maildir.glob("**/new/*")
    raw = path.read_bytes()
    path.unlink()
    return ("INBOX" if path.parents[1] == maildir else path.parents[1].name[1:]), raw
