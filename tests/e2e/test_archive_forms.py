"""Every form of archive gives the words and categories of the clean form."""

import bz2
import gzip
import lzma
import re

import pytest

from support.programs import mailvane
from support.stores import (
    ENVELOPE, mbox, message, survey, tar_of, words_in, write_tree, zip_of
)

A, B, C = message("alpha"), message("beta"), message("gamma")
CLEAN = {"work/1.eml": A, "work/2.eml": B, "旅行/3.eml": C}
INDEX = b"3 V1546350025 N3\n1 :1546350025.host\n"


def zstd(data):
    """One frame with one block, stored raw."""
    return b"\x28\xb5\x2f\xfd\x00\x00" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def mboxes(change=lambda data: data, ending=".mbox", **options):
    return {
        f"work{ending}": change(mbox(A, B, **options)),
        f"旅行{ending}": change(mbox(C, **options)),
    }


def with_length(text):
    return ENVELOPE + b"Content-Length: %d\n" % len(text.split(b"\n\n", 1)[1]) + text + b"\n"


def maildirs(change=lambda data: data):
    return {
        "work/cur/1.host:2,S": change(A),
        "work/cur/1x.host:2,ST": message("trashed"),
        "work/new/2.host": change(B),
        "work/tmp/9.host": message("partial"),
        "work/dovecot-uidlist": INDEX,
        "work/dovecot.index.cache": b"\1\0\0\0",
        "work/subscriptions": b"Sent\n",
        "旅行/new/3.host": change(C),
    }


def emlx(text, flags=1):
    properties = b"<plist><dict><key>flags</key>\n\t<integer>%d</integer></dict></plist>\n" % flags
    return b"%-10d\n" % len(text) + text + properties


ENVELOPES = {
    "year-first": b"From - Mon Jan 05 2026 10:00:00\n",
    "javascript": b"From - a@b.org  Mon Jan 5 2026 10:00:00 GMT-0700 (Mountain Standard Time)\n",
    "iso": b"From a@b.org 2026-01-05 10:00:00 +0100\n",
    "iso-t": b"From a@b.org 2026-01-05T10:00:00.250Z\n",
    "german": b"From a@b.org Mo., 5. Jan. 2026 10:00\n",
    "japanese": "From a@b.org 2026年1月5日 10時00分\n".encode(),
    "seconds": b"From MAILER-DAEMON 1767607200\n",
}

FORMS = {
    **{f"mbox-{name}": mboxes(envelope=line) for name, line in ENVELOPES.items()},
    "mbox-of-two-programs": {
        "work": mbox(A) + mbox(B, envelope=ENVELOPES["german"]), "旅行": mbox(C)
    },
    "mbox-cr": mboxes(lambda data: data.replace(b"\n", b"\r")),
    "mbox-of-cr-messages": mboxes(lambda data: re.sub(rb"(?<!2019)\n", b"\r", data)),
    "eml-cr": {name: text.replace(b"\n", b"\r") for name, text in CLEAN.items()},
    "emlx": {
        "work.mbox/Info.plist": b"<plist/>",
        "work.mbox/0A-1B/Data/Attachments/1/2/notes.txt": b"Attached words.\n",
        "work.mbox/0A-1B/Data/Messages/1.emlx": emlx(A),
        "work.mbox/0A-1B/Data/Messages/2.2.emlxpart": b"QXR0YWNoZWQ=\n",
        "work.mbox/0A-1B/Data/Messages/2.partial.emlx": emlx(B, 8590195712),
        "work.mbox/0A-1B/Data/Messages/4.emlx": emlx(message("trashed"), 3),
        "旅行.mbox/0A-1B/Data/3/Messages/3003.emlx": emlx(C),
    },
    "mboxrd": mboxes(),
    "mbox-crlf": mboxes(lambda data: data.replace(b"\n", b"\r\n")),
    "mbox-bom": mboxes(lambda data: b"\xef\xbb\xbf" + data),
    "mbox-without-first-envelope": mboxes(lambda data: data.removeprefix(ENVELOPE)),
    "mbox-unescaped": mboxes(lambda data: data.replace(b">From ", b"From ")),
    "mbox-content-length": {"work": with_length(A) + with_length(B), "旅行": with_length(C)},
    "pipermail": {
        "work/2019-April.txt": mbox(A, envelope=b"From a at b.org  Mon Apr  1 00:42:53 2019\n"),
        "work/2019-May.txt.gz": gzip.compress(mbox(B)),
        "旅行/2019/q1.txt": mbox(C),
    },
    "maildir": maildirs(),
    "maildir-compressed": maildirs(gzip.compress),
    "maildir++": {
        ".INBOX.work/cur/1:2,S": A,
        ".INBOX.work/new/2": B,
        ".INBOX.work/maildirfolder": b"",
        ".git/objects/ab/cd": b"not a folder of mail",
        "maildirsize": b"1000S\n",
        "subscriptions": b"work\n",
        ".旅行/cur/3:2,": C,
    },
    "mh": {
        "work/1": A, "work/2": ENVELOPE + B, "work/,3": C, "work/.mh_sequences": b"cur: 1\n",
        "旅行/1": C,
    },
    "text-files": {"work/a.txt": A, "work/b.TXT": B, "work/logo.png": b"\x89PNG\0", "旅行/c.txt": C},
    "utf-16": {
        "work/1.eml": A.decode().replace("\n", "\r\n").encode("utf-16"),
        "work/2.txt": ("\ufeff" + B.decode()).encode("utf-16-be"),
        "旅行.mbox": mbox(C).decode().encode("utf-16"),
    },
    "pasted": {"work/1.eml": b"\r\n \n" + A, "work/2.txt": b"  " + B, "旅行/3": b"\n" + C},
    "mailman-web-pages": {
        "work/2019-May.txt": mbox(A, B), "work/2019-May/000001.html": b"<!DOCTYPE HTML>\n<p>alpha",
        "work/attachments/a.pdf": b"%PDF-1.4\n", "work/pipermail.pck": b"(dp0\n", "旅行/3.msg": C,
    },
    "thunderbird": {
        "work": mbox(A, message("old", "X-Mozilla-Status: 0009"), B,
                     message("old", "X-Mozilla-Status2: 00200000"), envelope=b"From - \n"),
        "work.msf": b"// <!-- <mdb:mork:z v=\"1.4\"/> -->\n",
        "msgFilterRules.dat": b"version=\"9\"\n",
        "旅行": mbox(C),
    },
    "apple-mail": {
        "work.mbox/mbox": mbox(A, B), "work.mbox/table_of_contents": INDEX, "旅行.mbox/mbox": mbox(C)
    },
    "gzip": mboxes(gzip.compress, ".mbox.gz"),
    "gzip-joined": mboxes(lambda data: gzip.compress(data[:70]) + gzip.compress(data[70:]), ".gz"),
    "xz": mboxes(lzma.compress, ".mbox.xz"),
    "bzip2": mboxes(bz2.compress, ".mbox.bz2"),
    "zstd": mboxes(zstd, ".mbox.zst"),
    "pzstd": mboxes(lambda data: b"P*M\x18\0\0\0\0" + zstd(data), ".zst"),
    "pack-per-category": {
        "work.tar.gz": tar_of({"1": A, "2": B}, "mail/", "gz"), "旅行.zip": zip_of({"3.eml": C})
    },
}

PACKS = {
    "folder": None,
    "tar": lambda files: tar_of(files, "./home/ann/mail/", "gz"),
    "zip": zip_of,
}


def store(folder, files, pack):
    if PACKS[pack] is None:
        return write_tree(folder / "store", files)
    return write_tree(folder, {"store": PACKS[pack](files)}) / "store"


@pytest.fixture(scope="module")
def clean_words(tmp_path_factory):
    words = words_in(write_tree(tmp_path_factory.mktemp("clean"), CLEAN))
    assert [found["subject"] for found in words] == [["alpha"], ["beta"], ["gamma"]]
    return words


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("form", FORMS)
def test_form_equals_the_clean_one(form, pack, tmp_path, sample_model, clean_words):
    path = store(tmp_path, FORMS[form], pack)
    assert words_in(path) == clean_words
    assert survey(sample_model, path)[0] == {"work": 2, "旅行": 1}


def article(word, groups):
    return message(word, f"Newsgroups: {groups}")


LAYOUTS = {
    "maildir++": (
        {
            "cur/1:2,": A, "new/2": A, ".Sent/cur/1": A, ".Trash.old/cur/1": A, ".Unsure/new/1": A,
            ".&V4NXPpCuTvY-/cur/1": A, ".sci.space/cur/1": A, ".&ZcWITA-.R&-D/cur/1": A,
            ".R&D/cur/1": A, ".Cafe\u0301/cur/1": A, ".Caf&AOk-/cur/1": A,
        },
        {"(inbox)": 2, "sci.space": 1, "旅行.R&D": 1, "R&D": 1, "Café": 2},
        {"Sent", "Trash.old", "Unsure", "垃圾邮件"},
    ),
    "nested-maildirs": (
        {"INBOX/cur/1": A, "INBOX/a/cur/1": A, "b/cur/1": A, "b/c/cur/1": A, "b/.Junk/cur/1": A},
        {"(inbox)": 1, "a": 1, "b": 1, "b/c": 1},
        {"b.Junk"},
    ),
    "dovecot-fs": (
        {"cur/1": A, "p/a/cur/1": A, "p/q/b/new/1": A, "p/q/b/cur/2": A, "c/Maildir/cur/1": A},
        {"(inbox)": 1, "p/a": 1, "p/q/b": 2, "c": 1},
        set(),
    ),
    "dovecot-fs-inbox-apart": (
        {"INBOX/cur/1": A, "p/a/cur/1": A, "p/b/cur/1": A},
        {"(inbox)": 1, "p/a": 1, "p/b": 1},
        set(),
    ),
    "dovecot-mbox": (
        {".imap/c/dovecot.index": INDEX, "c": mbox(A), "p/a": mbox(A), "p/q/b": mbox(A)},
        {"c": 1, "p/a": 1, "p/q/b": 1},
        set(),
    ),
    "maildirs-by-year": (
        {"p/2019/cur/1": A, "p/2020/cur/1": A, "q/cur/1": A}, {"p": 2, "q": 1}, set()
    ),
    "apple-mail": (
        {
            f"{name}/0A/Data/Messages/1.emlx": emlx(A)
            for name in ("INBOX.mbox", "INBOX.mbox/a.mbox", "b.mbox", "b.mbox/c.mbox", "d/e.mbox")
        },
        {"(inbox)": 1, "a": 1, "b": 1, "b/c": 1, "d/e": 1},
        set(),
    ),
    "thunderbird": (
        {
            "Inbox": mbox(A), "Inbox.sbd/a": mbox(A), "b": b"", "b.sbd/c": mbox(A, B),
            "b.sbd/c.sbd/d": mbox(A), "Archives.sbd/2019": mbox(A), "ゴミ箱": mbox(A),
        },
        {"(inbox)": 1, "a": 1, "b/c": 2, "b/c/d": 1},
        {"Archives", "ゴミ箱"},
    ),
    "offlineimap": (
        {
            f"{name}/cur/1": A
            for name in ("INBOX.Sent", "[Gmail].All Mail", "[Gmail].Starred", "Deleted_Items",
                         "Junk-1", "Archives.2019", "INBOX.Tax", "alt.spam", "bin2")
        },
        {"INBOX.Tax": 1, "alt.spam": 1, "bin2": 1},
        {"INBOX.Sent", "[Gmail].All Mail", "[Gmail].Starred", "Deleted_Items", "Junk-1",
         "Archives.2019"},
    ),
    "news-spool": (
        {
            "comp/os/1": article("a", "comp.os"), "comp/os/.overview": INDEX,
            "comp/os/mac/7": article("b", "misc.test, comp.os.mac"), "billing/2019/1": A,
        },
        {"comp.os": 1, "comp.os.mac": 1, "billing": 1},
        set(),
    ),
    "plain": (
        {"new/1": A, "dovecot/1": A, "subscriptions": mbox(A), "README": b"Our mail.\n",
         "a/archive/1": A, "a/Trash/1": A, "a/spam.txt": A, "tab\there/1": A},
        {"new": 1, "dovecot": 1, "subscriptions": 1, "a": 2},
        {"a/Trash", "tab\ufffdhere"},
    ),
}


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_folders_become_categories(layout, pack, tmp_path, sample_model):
    files, expected, skipped = LAYOUTS[layout]
    read, tally = survey(sample_model, store(tmp_path, files, pack))
    assert read == expected
    assert set(tally["skipped_folders"]) == skipped


def test_skipped_files_are_counted(tmp_path, sample_model):
    _, tally = survey(sample_model, write_tree(tmp_path, maildirs()))
    assert tally["skipped"] == {"work": {"in tmp/": 1, "index file": 3, "trashed": 1}}


TAKEOUT = mbox(
    *(
        message("a", f"X-Gmail-Labels: {labels}")
        for labels in (
            "Inbox,Important,Opened,Category Updates,work",
            'Archived,work,"Tax, 2019"',
            "=?UTF-8?B?5peF6KGMLFVucmVhZA==?=",
            "Trash,work",
            "Sent,[Imap]/Sent",
        )
    ),
    envelope=b"From 1621@xxx Tue Jan 01 13:40:25 +0000 2019\r\n",
)


@pytest.mark.parametrize("name", ["mail.mbox", "takeout.zip"])
def test_takeout_labels_are_categories(name, tmp_path, sample_model):
    export = {"index.html": b"<p>", "Mail/All mail Including Spam and Trash.mbox": TAKEOUT}
    write_tree(tmp_path, {"mail.mbox": TAKEOUT, "takeout.zip": zip_of(export, "Takeout/")})
    read, tally = survey(sample_model, tmp_path / name)
    assert read == {"work": 2, "Tax, 2019": 1, "旅行": 1}
    assert tally["skipped"][""]["trashed"] == 1


def test_arguments_name_categories(tmp_path, sample_model):
    write_tree(tmp_path, {"a/x/1": A, "a/.y/cur/1": B, "a/.Sent/cur/1": C, "b.mbox": mbox(A),
                          "c.eml": C, "d=e/f/1": A, "g.tar": tar_of({"spam/1": A})})
    arguments = ["Junk=a", "b.mbox", "旅行=c.eml", "d=e", "Junk=g.tar"]
    read, _ = survey(sample_model, *arguments, cwd=tmp_path)
    assert read == {"Junk": 3, "b": 1, "旅行": 1, "f": 1}


def survey_with(settings, files, folder, model):
    write_tree(folder, {"settings.yaml": f"categories: {settings}\n".encode()})
    return survey(model, "-c", folder / "settings.yaml", write_tree(folder / "store", files))


@pytest.mark.parametrize(
    "settings, expected",
    [
        ("{exclude: [R-*]}", {"sales": 1, "comp.os": 1}),
        ("{include: [r-*, junk]}", {"r-help": 1, "r-devel": 1, "Junk": 1}),
        ("{include: ['*'], exclude: [r-*, comp.*]}", {"sales": 1}),
        ("{include: [comp.os]}", {"comp.os": 1}),
        ("{rename: {r-*: R, Junk: adverts}}", {"R": 2, "adverts": 1, "sales": 1, "comp.os": 1}),
        ("{rename: {'*': other, sales: sales}}", {"other": 3, "sales": 1}),
    ],
)
def test_settings_choose_categories(settings, expected, tmp_path, sample_model):
    files = {"r-help/1": A, "r-devel.mbox": mbox(A), "sales/1": A, "Junk/1": A,
             "comp/os/1": article("a", "comp.os")}
    assert survey_with(settings, files, tmp_path, sample_model)[0] == expected


@pytest.mark.parametrize(
    "header, values, expected",
    [
        ("List-Id", ['"Help, please" <Help.example.org>', "<help.example.org>"],
         {"help.example.org": 2}),
        ("newsgroups", ["sci.med,sci.space", "sci.med, unsure"], {"sci.med": 2, "sci.space": 1}),
    ],
)
def test_a_header_names_categories(header, values, expected, tmp_path, sample_model):
    messages = [message("a", f"{header.title()}: {value}") for value in values]
    files = {"INBOX": mbox(*messages, A), "Trash": mbox(*messages)}
    read, _ = survey_with(f"{{header: {header}}}", files, tmp_path, sample_model)
    assert read == {"(inbox)": 1, **expected}


@pytest.mark.parametrize("text", [
    "Note: my card was charged twice\nthanks\n",
    "https://example.org/ is down",
    "From what I see\nit works\n",
    "From what I see\nQuestion: does it work?\n",
])
def test_text_without_headers_is_all_body(text, tmp_path):
    write_tree(tmp_path, {"1.txt": text.encode(), "2.eml": f"To: a\n\n{text}".encode()})
    bare, wrapped = words_in(tmp_path)
    assert bare == wrapped and len(bare["body"]) > 5


def test_a_long_file_in_utf_16_is_read_whole(tmp_path):
    mailbox = mbox(*(message(f"上不𠮷{number}") for number in range(3000)))
    write_tree(tmp_path, {"narrow": mailbox, "wide": mailbox.decode().encode("utf-16")})
    assert words_in(tmp_path / "wide") == words_in(tmp_path / "narrow")


def test_uuencoded_mail_is_not_unpacked(tmp_path):
    text = b"Subject: alpha\n\nbegin 644 a.txt\n#8V%T\n`\nend\n"
    write_tree(tmp_path, {"1.gz": gzip.compress(text), "2": text})
    assert [found["subject"] for found in words_in(tmp_path)] == [["alpha"], ["alpha"]]


def test_a_mailbox_may_come_through_a_pipe(clean_words):
    output = mailvane("terms", input=lzma.compress(mbox(A, B, C))).stdout
    assert output.count(b"subject\t") == len(clean_words)


def test_pipermail_corpus_is_split_whole(corpora, sample_model):
    read, _ = survey(sample_model, corpora / "r-lists/train")
    assert (len(read), sum(read.values())) == (7, 24258)
