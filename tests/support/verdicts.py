"""Mail and models whose verdicts are known, for tests of the milter."""

import functools
import json
import re
import shutil

from support.programs import SAMPLE_TRAIN, SAMPLE_UNSEEN, mailvane, session_folder

CATEGORY, VOTES, STATUS = OUR_HEADERS = [
    "X-Mailvane-Category", "X-Mailvane-Votes", "X-Mailvane-Status",
]

BILLING = (SAMPLE_UNSEEN / "billing-en.eml").read_bytes()
SPORT = (SAMPLE_UNSEEN / "sport-en.eml").read_bytes()
JOBS = (SAMPLE_UNSEEN / "招聘-zh.eml").read_bytes()
UNSURE = b"Subject: zzqx\n\nzzqx\n"
FORGED = (
    b"X-Mailvane-Category: forged\nx-mailvane-category: forged\nX-MAILVANE-VOTES: forged=9\n"
    b"X-Mailvane-Status: forged\nX-Mailvane-Category: forged\n"
)


@functools.cache
def other_model():
    """The sample archive with "other-" before each name. Shared: copy it before changing it."""
    model = session_folder() / "other-model"
    archives = [f"other-{path.stem}={path}" for path in SAMPLE_TRAIN.iterdir()]
    mailvane("train", "-m", model, *archives)
    return model


def publish(model, folder, damage=lambda version: None):
    """Copy a model's live version into `folder` as a new one, move the link, and return it."""
    folder.mkdir(parents=True, exist_ok=True)
    version = folder / f"copy{len(list(folder.iterdir()))}"
    shutil.copytree(model / "current", version)
    damage(version)
    (folder / "next").symlink_to(version.name)
    (folder / "next").replace(folder / "current")
    return version


def truncate(version):
    for path in version.iterdir():
        with path.open("r+b") as file:
            file.truncate(path.stat().st_size // 2)


def classify(model, *arguments, **options):
    output = mailvane("classify", "-m", model, "--json", *arguments, **options).stdout
    return [json.loads(line) for line in output.splitlines()]


def assert_agrees(headers, verdict):
    """Decoded headers show the category and the three leading votes of a `classify` line."""
    votes = re.findall(r"(.+?)=(\d+)(?:, |$)", headers[VOTES])
    assert headers[CATEGORY] == (verdict["category"] or "unsure")
    assert [int(count) for _, count in votes] == sorted(verdict["votes"].values())[::-1][:3]
    assert all(verdict["votes"][name] == int(count) for name, count in votes)
    assert verdict["best"] in (None, votes[0][0])


def in_thread(message, name, *parents):
    """The message as <NAME@thread.test>, in reply to those of the other names, oldest first."""
    headers = f"Message-ID: <{name}@thread.test>\n"
    if parents:
        references = " ".join(f"<{parent}@thread.test>" for parent in parents)
        headers += f"In-Reply-To: <{parents[-1]}@thread.test>\nReferences: {references}\n"
    return headers.encode() + re.sub(rb"(?im)^Message-ID:.*\n", b"", message)
