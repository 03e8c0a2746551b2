"""An independent mail reader, on Python's email package and Gumbo, to compare ours with.

It parses nothing itself. It only applies the choices that docs/reading-mail.md describes.
"""

import codecs
import email.policy
import re
from functools import partial

from gumbo import gumboc

WIDER = {"ascii": "utf-8", "iso8859-1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949"}
UNSEEN = {"iframe", "script", "style", "title", "template"}
INLINE = set(
    "a abbr acronym area b base big blink cite code del em embed font head i ins kbd label link "
    "map meta nobr noscript object param q s samp small span strike strong sub sup tt u var "
    "wbr".split()
)
HIDING = re.compile(rb"display: *none|visibility: *hidden|font-size: *[01]px", re.I)
NOT_PROSE = {"calendar", "css", "directory", "rfc822-headers", "rtf", "vcard", "x-vcard"}
ENOUGH_LETTERS = 256


def decode(data, label):
    try:
        name = codecs.lookup(label or "utf-8").name
    except LookupError:
        name = "utf-8"
    return data.decode(WIDER.get(name, name), "replace")


def node_text(node):
    if node.type in (gumboc.NodeType.TEXT, gumboc.NodeType.WHITESPACE):
        return node.v.text.text.decode()
    if node.type != gumboc.NodeType.ELEMENT:
        return ""
    element = node.v.element
    name = "span" if element.tag == gumboc.Tag.UNKNOWN else element.tag_name.decode()
    styles = [attribute.value for attribute in element.attributes if attribute.name == b"style"]
    if name in UNSEEN or any(map(HIDING.search, styles)):
        return ""
    text = "".join(map(node_text, element.children))
    return text if name in INLINE else f"\n\n{text}\n\n"


def html_text(source):
    # The binding counts characters where Gumbo wants bytes, so make the two the same.
    with gumboc.parse(source.encode("ascii", "xmlcharrefreplace").decode()) as output:
        return node_text(output.contents.root.contents)


def unflow(text, delete_space):
    text = re.sub(r"(?m)^(>*) ", r"\1", text.replace("\r\n", "\n"))
    return re.sub(r" \n>*", "", text) if delete_space else text


def letter_count(text):
    return min(sum(map(str.isalnum, text)), ENOUGH_LETTERS)


def best_alternative(texts):
    return max(texts, key=letter_count, default="")


def subject_of(message):
    return str(message["subject"] or "")


def without_tags(subject):
    return re.sub(r"(?i)^((?:\w+: *)*)(?:\[(?!fwd:)[^]]*\] *)+", r"\1", subject)


def body_or_attachments(text_of):
    """`text_of(attached)` gives a body's text, with or without its text attachments."""
    text = text_of(False)
    return text if letter_count(text) else text_of(True)


def body_text(part, attached, is_message=True):
    kind, subtype = part.get_content_maintype(), part.get_content_subtype()
    if part.get_content_type() == "message/rfc822":
        inner = part.get_payload(0)
        return f"{without_tags(subject_of(inner))}\n\n{body_text(inner, attached)}"
    if kind == "multipart" and part.is_multipart():
        texts = [body_text(child, attached, False) for child in part.get_payload()]
        return best_alternative(texts) if subtype == "alternative" else "\n".join(texts)
    if kind not in ("text", "multipart") or subtype in NOT_PROSE:
        return ""
    if part.get_content_disposition() == "attachment" and not (is_message or attached):
        return ""
    text = decode(part.get_payload(decode=True), part.get_content_charset())
    if subtype in ("html", "enriched"):
        return html_text(text)
    if part.get_param("format", "").lower() == "flowed":
        return unflow(text, part.get_param("delsp", "").lower() == "yes")
    return text


def read(path):
    """The subject and the body of a message."""
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    return subject_of(message), body_or_attachments(partial(body_text, message))
