"""Writes the least of Outlook's file format ([MS-PST], Unicode) that readpst needs."""

import itertools
import struct

PAGE = 512
STORE, ROOT, TOP = 0x21, 0x122, 0x8022
NAME, COUNT, TOP_ENTRY = 0x3001, 0x3602, 0x35E0
CLASS, HEADERS, BODY, FLAGS = 0x1A, 0x7D, 0x1000, 0xE07


def property_block(properties):
    """A heap whose first two items are a tree's header and its one leaf."""
    records, values = b"", []
    for tag, value in sorted(properties.items()):
        if isinstance(value, int):
            records += struct.pack("<HHI", tag, 0x3, value)
            continue
        kind = 0x1F if isinstance(value, str) else 0x102
        values.append(value.encode("utf-16-le") if isinstance(value, str) else value)
        records += struct.pack("<HHI", tag, kind, (len(values) + 2) << 5)
    items = [struct.pack("<BBBBI", 0xB5, 2, 6, 0, 2 << 5), records, *values]
    offsets = list(itertools.accumulate(map(len, items), initial=12))
    page_map = struct.pack(f"<HH{len(offsets)}H", len(items), 0, *offsets)
    return struct.pack("<HBBII", offsets[-1], 0xEC, 0xBC, 1 << 5, 0) + b"".join(items) + page_map


def add_tree(file, entries, level=0):
    """Appends a B-tree of packed entries, and returns the reference to its root page."""
    size = len(entries[0])
    most = 488 // size
    parents = []
    for start in range(0, len(entries), most):
        some = entries[start:start + most]
        file += bytes(-len(file) % PAGE)
        parents.append(some[0][:8] + struct.pack("<QQ", len(file), len(file)))
        trailer = struct.pack("<BBBB12xQ", len(some), most, size, level, len(file))
        file += b"".join(some).ljust(488, b"\0") + trailer
    return parents[0][8:] if len(parents) == 1 else add_tree(file, parents, level + 1)


def pst_of(folders):
    """`folders` maps a path such as "Work/Tax" to its messages, each with headers and a body."""
    nodes = {
        STORE: (0, {NAME: "Personal Folders", TOP_ENTRY: bytes(20) + struct.pack("<I", TOP)}),
        ROOT: (ROOT, {COUNT: 0}),
        TOP: (ROOT, {NAME: "Top of Personal Folders", COUNT: 0}),
    }
    numbers = {"": TOP}
    for path, messages in sorted(folders.items()):
        parent, _, name = path.rpartition("/")
        numbers[path] = TOP + (len(nodes) << 5)
        nodes[numbers[path]] = (numbers[parent], {NAME: name, COUNT: len(messages)})
        for message in messages:
            headers, body = message.decode().split("\n\n", 1)
            nodes[0x200004 + (len(nodes) << 5)] = (
                numbers[path], {CLASS: "IPM.Note", HEADERS: headers + "\n\n", BODY: body, FLAGS: 1}
            )
    file = bytearray(b"!BDN\0\0\0\0SM\x17".ljust(2 * PAGE, b"\0"))
    node_entries, block_entries = [], []
    for number, (node, (parent, properties)) in enumerate(sorted(nodes.items()), 1):
        block = property_block(properties)
        node_entries.append(struct.pack("<QQQII", node, 4 * number, 0, parent, 0))
        block_entries.append(struct.pack("<QQHHI", 4 * number, len(file), len(block), 1, 0))
        file += block
    file[0xD8:0xF8] = add_tree(file, node_entries) + add_tree(file, block_entries)
    file[0xB8:0xC0] = struct.pack("<Q", len(file))
    return bytes(file)
