"""Messages that are built to cost a reader as much time or memory as they can."""

import base64
import gzip
import random
from collections.abc import Callable
from dataclasses import dataclass

MB = 1000 * 1000
LARGEST = 10 * MB

HTML = b"Content-Type: text/html\n"
QUOTED = b"Content-Transfer-Encoding: quoted-printable\n"
BASE64 = b"Content-Transfer-Encoding: base64\n"
MIXED = b"Content-Type: multipart/mixed; boundary=b\n"
ATTACHMENT = b"--b\nContent-Type: application/octet-stream\n\n"
LAST_PART = b"\n--b\n\nthe text after it\n--b--\n"


@dataclass(frozen=True)
class Shape:
    name: str
    limit: str  # that the verdict must name; empty if it must name none
    build: Callable[[], bytes]


def mail(headers: bytes, body: bytes) -> bytes:
    return b"Subject: limits\n" + headers + b"\n" + body


def repeat(unit: bytes, size: int = LARGEST - 10000) -> bytes:
    return unit * (size // len(unit))


def shuffle(*units: bytes) -> bytes:
    """The units in an order that no branch predictor can learn."""
    return repeat(b"".join(random.Random(1).choices(units, k=50000)))


def letters(first: int, last: int) -> bytes:
    codes = random.Random(1).choices(range(first, last + 1), k=50000)
    return repeat("".join(map(chr, codes)).encode())


def html_in(charset: str) -> bytes:
    return f"Content-Type: text/html; charset={charset}\n".encode()


def nested(depth: int) -> bytes:
    level = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n"
    return "".join(map(level.format, range(depth))).encode()


def parts(part: bytes, count: int = 999) -> bytes:
    return mail(MIXED, (b"--b\n" + part + b"\n") * count)


NOISE = random.Random(1).randbytes(100000)
MARKS = "\u0301\u0316".encode()
FORWARDED = b"Content-Type: message/rfc822\n"
SIGNED = b"Content-Type: application/pkcs7-mime; smime-type=signed-data\n"
EMPTY_WORDS = b"=?gbk?q?=81?==?iso-2022-cn?q?=0F?==?x11-compound-text?q?=1B?="

SHAPES = [
    Shape("100 MB message", "text", lambda: mail(b"", repeat(b"some plain words\n", 100 * MB))),
    Shape("50 MB line", "text", lambda: mail(b"", repeat(b"a", 50 * MB))),
    Shape("50 MB header", "header", lambda: b"From: " + repeat(b"a", 50 * MB) + b"\n\ntext\n"),
    Shape("10 GB in gzip", "input",
          lambda: gzip.compress(mail(HTML, b"")) + gzip.compress(b" " * LARGEST) * 1000),
    Shape("10,000 nested parts", "depth", lambda: nested(10000)),
    Shape("10,000 nested messages", "depth", lambda: (FORWARDED + b"\n") * 10000),
    Shape("nested encoded messages", "input",
          lambda: (FORWARDED + QUOTED + b"\n") * 30 + mail(HTML, repeat(b" "))),
    Shape("100,000 parts", "parts", lambda: parts(b"", 100000)),
    Shape("100,000 headers", "header", lambda: mail(b"Received: by a host\n" * 100000, b"text\n")),
    Shape("tiny headers", "header", lambda: mail(shuffle(b"a:\n", b" \n", b"bc:\r\n"), b"text\n")),
    Shape("long header names", "", lambda: mail(repeat(b"a" * 2000 + b":\n"), b"text\n")),
    Shape("long From headers", "header",  # a file whose first line ends in CR has CR line ends
          lambda: mail(b"To: a\n" * 999 + repeat(b"From:" + b"a\r" * 999 + b"\n"), b"")),
    Shape("headers in every part", "input", lambda: parts(b"a:\n" * 3300)),
    Shape("parameters in every part", "input",
          lambda: parts(b"Content-Type: text/plain" + b";a=" * 3300)),
    Shape("unclosed encoded words", "header", lambda: b"Subject: " + repeat(b"=?gbk?q?a")),
    Shape("a charset per encoded word", "input",
          lambda: parts(FORWARDED + b"\nSubject: " + EMPTY_WORDS * 150)),
    Shape("1 MB of combining marks", "marks", lambda: mail(b"", b"a" + repeat(MARKS, MB))),
    Shape("ligatures that expand", "text", lambda: mail(b"", repeat("\ufdfa".encode()))),
    Shape("hanzi", "text", lambda: mail(b"", letters(0x4E00, 0x9FA5))),
    Shape("katakana", "text", lambda: mail(b"", letters(0x30A1, 0x30F6))),
    Shape("Thai", "text", lambda: mail(b"", letters(0x0E01, 0x0E30))),
    Shape("random bytes", "text", lambda: mail(b"", repeat(NOISE))),
    Shape("1 MB of unclosed tags", "depth", lambda: mail(HTML, repeat(b"<b>", MB))),
    Shape("unmatched end tags", "input", lambda: mail(HTML, repeat(b"<b></i>"))),
    Shape("blocks within open tags", "input", lambda: mail(HTML, b"<b>" * 500 + repeat(b"<hr>"))),
    Shape("attributes", "input", lambda: mail(HTML, b"<a " + shuffle(b"a ", b"b=c ", b"d='' "))),
    Shape("inline styles", "input",
          lambda: mail(HTML, b"<a style='" + shuffle(b";", b"max-width:0", b" ", b"font"))),
    Shape("style sheets in every part", "input",
          lambda: parts(HTML + b"\n<style>" + shuffle(b".a", b"{", b"}", b",", b" ", b";")[:9900])),
    Shape("classes", "input", lambda: mail(HTML, b"<style>" + b".a{display:none}" * 200
                                           + b"</style><a class='" + shuffle(b"a ", b"b ", b" "))),
    Shape("signed data", "input",
          lambda: mail(SIGNED + QUOTED, shuffle(b"0\0", b"\4\1a", b"1\x81a", b"\4\0"))),
    Shape("hidden words", "input", lambda: mail(HTML, b"<p hidden>" + shuffle(b"a", b" ", b"\n"))),
    Shape("hidden entities", "input",
          lambda: mail(HTML, b"<p hidden>" + shuffle(b"&nosuch;", b"&#150;", b"&#1", b"&"))),
    Shape("dashes in a comment", "input", lambda: mail(HTML, b"<!--" + shuffle(b"-", b"a"))),
    Shape("CRLF in HTML", "", lambda: mail(HTML, b"<!--" + shuffle(b"\r\n", b"\r\r\n"))),
    Shape("bare CRs in HTML", "input", lambda: mail(HTML, b"<!--" + shuffle(b"\r", b"a"))),
    Shape("bad UTF-8 in a script", "input", lambda: mail(HTML, b"<script>" + repeat(NOISE))),
    Shape("bad GBK in a script", "input",
          lambda: mail(html_in("gbk"), b"<script>" + repeat(NOISE))),
    Shape("ISO-2022 escapes", "input",
          lambda: mail(html_in("iso-2022-jp"), b"<script>" + shuffle(b"\x1b$B0!", b"\x1b(Ba"))),
    Shape("base64 padding", "input", lambda: mail(BASE64, shuffle(b"A=", b"=", b"\n"))),
    Shape("soft breaks", "input", lambda: mail(QUOTED, shuffle(b"=\n", b"= \n"))),
    Shape("armour", "input", lambda: mail(b"", b"-----BEGIN PGP MESSAGE-----\n"
                                          + shuffle(b"A\n", b"\n", b"> \n"))),
    Shape("near boundaries", "input", lambda: nested(32) + b"Content-Type: a/b\n\n"
          + shuffle(b"--b1x\n", b"--\n", b"--b31-\n")),
    Shape("dashes in an attachment", "",
          lambda: mail(MIXED, ATTACHMENT + shuffle(b"-\n", b"a-\n", b"-a\n") + LAST_PART)),
    Shape("text after a 10 MB attachment", "",
          lambda: mail(MIXED, ATTACHMENT + repeat(base64.encodebytes(NOISE[:5700])) + LAST_PART)),
    Shape("text after a 5 MB style sheet", "",
          lambda: mail(HTML, b"<style>" + repeat(b"p { color: red }\n", 5 * MB) + b"</style>text")),
]
