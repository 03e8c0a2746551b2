"""Building mail stores for tests, and seeing what `mailvane` reads from them."""

import io
import json
import tarfile
import zipfile

from support.programs import mailvane

ENVELOPE = b"From ann@example.org Tue Jan  1 13:40:25 2019\n"


def message(word, *headers):
    """A small message whose Subject is `word`."""
    lines = [*headers, "From: ann@example.org", f"Subject: {word}", "", f"About {word}.", ""]
    return "\n".join([*lines, "From here on, all is well.", ""]).encode()


def mbox(*messages, envelope=ENVELOPE):
    return b"".join(envelope + text.replace(b"\nFrom ", b"\n>From ") + b"\n" for text in messages)


def write_tree(root, files):
    """Create the files, given as {relative path: bytes}, and return the root."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def tar_of(files, prefix="", compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(prefix + name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zip_of(files, prefix=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(prefix + name, content)
    return packed.getvalue()


def json_lines(*arguments, **options):
    output = mailvane(*arguments, "--json", **options).stdout
    return [json.loads(line) for line in output.splitlines()]


def words_in(path):
    """Each message's words, in the order in which they are read."""
    return [{**found, "source": None} for found in json_lines("terms", path)]


def survey(model, *arguments, **options):
    """What `eval` read: the messages per category, then the rest of its tally."""
    tally = json_lines("eval", "-m", model, *arguments, **options)[0]["archive"]
    rows = tally["categories"].items()
    tally["skipped"] = {name: row["skipped"] for name, row in rows if row["skipped"]}
    return {name: row["read"] for name, row in rows if row["read"]}, tally
