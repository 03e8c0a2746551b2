/* The readers of EMLX, CR line ends and header blocks agree however input is cut; labels are any.
 */
#include <string.h>

#include "tests/fuzz/pieces.h"
#include "trainer/archive/emlx.h"
#include "trainer/archive/gmail.h"
#include "trainer/archive/header_blocks.h"
#include "trainer/archive/preview.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void transcribe(struct input *input, size_t piece, GString *transcript)
{
    struct header_blocks blocks = {0};

    for (size_t length; (length = input_fill(input, 1)) > 0; input_skip(input, length)) {
        length = MIN(length, piece);
        g_string_append_len(transcript, input->data, (gssize)length);
        header_blocks_feed(&blocks, input->data, length);
    }
    g_assert_cmpuint(blocks.identified, <=, blocks.count);
    g_string_append_printf(transcript, "[%zu %zu]", blocks.count, blocks.identified);
}

static GString *read_file(const uint8_t *data, size_t size, size_t piece)
{
    GString *transcript = g_string_new(NULL);
    struct source source = {data, size, piece};
    struct input file;
    struct input lines;
    struct emlx emlx;

    input_init(&file, give, &source);

    struct input *input = input_open_cr_lines(&lines, &file) ? &lines : &file;

    if (emlx_open(&emlx, input)) {
        transcribe(&emlx.message, piece, transcript);

        struct emlx_flags flags = emlx_close(&emlx);

        g_string_append_printf(transcript, "[%d%d%d]", flags.unread, flags.deleted, flags.draft);
    } else {
        transcribe(input, piece, transcript);
        g_assert_cmpuint(input->offset, ==, size);
    }
    if (input == &lines)
        input_clear(&lines);
    input_clear(&file);
    return transcript;
}

/* Each line serves as a message's labels, and as its addresses. */
static void preview_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct preview *preview = preview_new();

    for (size_t i = 0; lines[i] != NULL; i++) {
        g_autoptr(GPtrArray) labels = labels_parse(lines[i], false);

        preview_add_labels(preview, labels);
        gmail_take_state(labels);
        preview_add(preview, &(struct previewed_mail){"a", i == 0, false, lines[0], lines[i], ""});
    }
    g_hash_table_unref(preview_finish(&preview));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) whole = read_file(data, size, SIZE_MAX);
    g_autoptr(GString) pieces = read_file(data, size, 1 + size % 7);
    g_autofree char *text = g_strndup((const char *)data, size);

    g_assert_true(g_string_equal(whole, pieces));
    gmail_is_export((const char *)data, size);
    preview_lines(text);
    return 0;
}
