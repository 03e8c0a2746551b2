#include "trainer/archive/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>
#include <locale.h>
#include <string.h>

enum {
    TAR_BLOCK = 512
};

/*
 * We name the one filter and the one format. Left to choose, libarchive takes uuencoded mail for
 * its attachment, and stacks filters where the expansion cannot be counted.
 */
struct signature {
    size_t offset;
    const char *bytes;
    size_t length;
    int filter;
    int (*support_format)(struct archive *);
};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct signature signatures[] = {
    {0, MAGIC("\x1f\x8b\x08"), ARCHIVE_FILTER_GZIP, archive_read_support_format_raw},
    {0, MAGIC("\xfd\x37\x7a\x58\x5a\0"), ARCHIVE_FILTER_XZ, archive_read_support_format_raw},
    {0, MAGIC("\x28\xb5\x2f\xfd"), ARCHIVE_FILTER_ZSTD, archive_read_support_format_raw},
    {0, MAGIC("P*M\x18"), ARCHIVE_FILTER_ZSTD, archive_read_support_format_raw}, /* pzstd */
    {4, MAGIC("1AY&SY"), ARCHIVE_FILTER_BZIP2, archive_read_support_format_raw},
    {0, MAGIC("PK\3\4"), ARCHIVE_FILTER_NONE, archive_read_support_format_zip_streamable},
    {257, MAGIC("ustar\0"), ARCHIVE_FILTER_NONE, archive_read_support_format_tar},
    {257, MAGIC("ustar  \0"), ARCHIVE_FILTER_NONE, archive_read_support_format_tar},
};

struct unpacker {
    struct archive *archive;
    struct input *outer;
    struct expansion *expansion;
    struct input member;
    locale_t utf8; /* for a pack's names */
};

static const struct signature *find_signature(struct input *input)
{
    size_t length = input_fill(input, TAR_BLOCK);

    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        const struct signature *signature = &signatures[i];

        if (length >= signature->offset + signature->length &&
            memcmp(input->data + signature->offset, signature->bytes, signature->length) == 0)
            return signature;
    }
    return NULL;
}

enum wrapping unpack_wrapping(struct input *input)
{
    const struct signature *signature = find_signature(input);

    if (signature == NULL)
        return WRAPPING_NONE;
    return signature->filter != ARCHIVE_FILTER_NONE ? WRAPPING_COMPRESSED : WRAPPING_PACK;
}

static la_ssize_t read_outer(struct archive *archive, void *context, const void **bytes_r)
{
    struct input *outer = context;
    size_t length = input_fill(outer, 1);

    if (length == 0 && outer->error != NULL) {
        archive_set_error(archive, EIO, "%s", outer->error);
        return ARCHIVE_FATAL;
    }
    *bytes_r = outer->data;
    input_skip(outer, length);
    return (la_ssize_t)length;
}

static size_t note_error(struct unpacker *unpacker)
{
    const char *cause = archive_error_string(unpacker->archive);
    g_autofree char *error =
        g_strdup_printf("it cannot be unpacked (%s)", cause != NULL ? cause : "damaged");

    return input_fail(&unpacker->member,
                      unpacker->outer->error != NULL ? unpacker->outer->error : error);
}

static size_t read_member(struct input *input, char *bytes_r, size_t size)
{
    struct unpacker *unpacker = input->context;
    struct expansion *expansion = unpacker->expansion;
    la_ssize_t got = archive_read_data(unpacker->archive, bytes_r, size);

    if (got < 0)
        return note_error(unpacker);
    expansion->bytes += (uint64_t)got;
    if (expansion->bytes > EXPANSION_ALLOWANCE + EXPANSION_RATIO_LIMIT * expansion->file->offset) {
        expansion->exceeded = true;
        return input_fail(input, "it expands too far");
    }
    return (size_t)got;
}

struct unpacker *unpacker_new(struct input *outer, struct expansion *expansion)
{
    const struct signature *signature = find_signature(outer);
    struct unpacker *unpacker = g_new0(struct unpacker, 1);
    struct archive *archive = archive_read_new();

    if (archive == NULL)
        g_error("out of memory");
    *unpacker = (struct unpacker){.archive = archive, .outer = outer, .expansion = expansion};
    input_init(&unpacker->member, read_member, unpacker);
    unpacker->member.ended = true;

    signature->support_format(archive);
    if (signature->filter == ARCHIVE_FILTER_NONE)
        unpacker->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    else
        archive_read_support_format_empty(archive);
    /* A damaged file opens as an empty one, and only the error string tells them apart. */
    if (archive_read_append_filter(archive, signature->filter) != ARCHIVE_OK ||
        archive_read_open(archive, outer, NULL, read_outer, NULL) != ARCHIVE_OK ||
        archive_error_string(archive) != NULL)
        note_error(unpacker);
    return unpacker;
}

bool unpacker_next(struct unpacker *unpacker, struct pack_member *member_r)
{
    struct archive_entry *entry;
    locale_t previous;
    int status;

    /* libarchive would skip it without counting what it expands to. */
    input_skip_all(&unpacker->member);
    if (unpacker->member.error != NULL)
        return false;

    previous = uselocale(unpacker->utf8);
    status = archive_read_next_header(unpacker->archive, &entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        const char *path = archive_entry_pathname(entry);

        member_r->path = path != NULL ? path : "";
        member_r->type =
            archive_entry_hardlink(entry) != NULL ? S_IFLNK : archive_entry_filetype(entry);
        unpacker->member.ended = false;
    } else if (status != ARCHIVE_EOF) {
        note_error(unpacker);
    }
    uselocale(previous);
    return !unpacker->member.ended;
}

struct input *unpacker_input(struct unpacker *unpacker)
{
    return &unpacker->member;
}

void unpacker_free(struct unpacker **unpacker)
{
    if (*unpacker == NULL)
        return;
    archive_read_free((*unpacker)->archive);
    if ((*unpacker)->utf8 != NULL)
        freelocale((*unpacker)->utf8);
    input_clear(&(*unpacker)->member);
    g_clear_pointer(unpacker, g_free);
}
