/*
 * The input is a list of edits to each stored model, eight bytes each: the file, the section, a
 * place in it and the new bytes. Checksums are made good again, as anyone forging a model would,
 * so that the edits reach the checks behind them. What opens must then classify without harm.
 */
#include <glib.h>
#include <glib/gstdio.h>
#include <glob.h>
#include <stdlib.h>
#include <xxhash.h>

#include "model/score/classifier.h"
#include "model/score/model_data.h"
#include "model/score/spellings.h"

#define FIXTURES SOURCE_DIR "/tests/fixtures/format-*/model/current"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct edit {
    uint8_t kind;
    uint8_t section; /* one past the last is the header */
    uint16_t place;  /* in words of four bytes */
    uint32_t bytes;
};

static char *folder;

static char *path_of(const char *parent, enum file_kind kind)
{
    return g_build_filename(parent, file_name(kind), NULL);
}

static void remove_folder(void)
{
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        g_autofree char *path = path_of(folder, kind);

        g_remove(path);
    }
    g_rmdir(folder);
}

static void apply(char *file, const struct file_header *original, const struct edit *edit)
{
    size_t section = edit->section % (FILE_SECTION_LIMIT + 1);
    size_t start = 0;
    size_t size = sizeof(*original);

    for (size_t i = 0; section < FILE_SECTION_LIMIT && i <= section; i++) {
        start += file_padded(size);
        size = original->section_sizes[i];
    }
    if (size >= sizeof(edit->bytes))
        memcpy(file + start + edit->place % (size / 4) * 4, &edit->bytes, sizeof(edit->bytes));
}

static void forge(const char *fixture, enum file_kind kind, const uint8_t *data, size_t size,
                  uint64_t *checksums)
{
    const size_t summed_from = offsetof(struct file_header, section_sizes);
    g_autofree char *source = path_of(fixture, kind);
    g_autofree char *target = path_of(folder, kind);
    g_autofree char *file = NULL;
    struct file_header original;
    struct edit edit;
    gsize length;

    /* An older format has fewer files, and its manifest fewer checksums. */
    if (!g_file_get_contents(source, &file, &length, NULL))
        return;
    memcpy(&original, file, sizeof(original));
    if (kind == FILE_MANIFEST)
        memcpy(file + sizeof(original) + offsetof(struct manifest, checksums), checksums,
               MIN(FILE_KINDS * sizeof(*checksums),
                   original.section_sizes[0] - offsetof(struct manifest, checksums)));
    for (size_t at = 0; at + sizeof(edit) <= size; at += sizeof(edit)) {
        memcpy(&edit, data + at, sizeof(edit));
        if (edit.kind % FILE_KINDS == kind)
            apply(file, &original, &edit);
    }
    checksums[kind] = XXH3_64bits(file + summed_from, length - summed_from);
    memcpy(file + offsetof(struct file_header, checksum), &checksums[kind], sizeof(uint64_t));
    g_remove(target); /* older GLib would not cut a longer one short */
    g_assert_true(g_file_set_contents_full(target, file, (gssize)length, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
}

/* A key of every kind, each of which the model remembers. */
static void borrow_context(const struct history *history, struct text *text)
{
    for (enum context_kind kind = 0; kind < CONTEXT_KINDS && history->count > 0; kind++)
        text->context[text->context_count++] =
            (struct context_key){history->entries[kind * history->count / CONTEXT_KINDS].key, kind};
}

static void use(const struct model *model, enum method method, struct classifier *classifier)
{
    /* It fits no one category, so that the solver runs. */
    static const char body[] = "The invoice for the team's flight, and my password. 面试 请求書";
    struct text text = {.fields = {{"", 0}, {"", 0}, {body, sizeof(body) - 1}}};
    const struct verdict_settings settings = {.method = method, .precision = 0.9};
    struct scored_word words[CATEGORY_LIMIT];
    struct failure failure;
    struct verdict verdict;

    borrow_context(&model_data(model)->history, &text);
    g_assert_cmpint(model_thread_category(model, &text), <, (int)model_category_count(model));
    g_assert_true(classifier_run(classifier, model, &settings, &text, &verdict));
    g_assert_true(verdict.best >= NO_CATEGORY && verdict.best < (int)model_category_count(model));
    g_assert_true(verdict.best != NO_CATEGORY || verdict.doubt != DOUBT_NONE);
    g_assert_true(verdict.confidence >= 0 && verdict.confidence <= 1);

    struct spellings *lexicon = spellings_open(model, &failure);
    if (lexicon != NULL) {
        spellings_top_words(lexicon, method, 1, words);
        spellings_related(lexicon, word_hash("the", 3), words, 3, &failure);
    }
    spellings_free(&lexicon);
}

static void try_fixture(const char *fixture, const uint8_t *data, size_t size,
                        struct classifier *classifier)
{
    uint64_t checksums[FILE_KINDS] = {0};

    for (int kind = 0; kind < FILE_KINDS; kind++) {
        if (kind != FILE_MANIFEST)
            forge(fixture, kind, data, size, checksums);
    }
    forge(fixture, FILE_MANIFEST, data, size, checksums);
    for (int method = 0; method < METHOD_COUNT; method++) {
        struct failure failure;
        struct model *model = model_open(folder, method, MODEL_COPIED, &failure);

        g_assert_true(model != NULL || (size > 0 && failure.status == EX_DATAERR));
        if (model != NULL)
            use(model, method, classifier);
        model_free(&model);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct classifier *classifier;
    static glob_t fixtures;

    if (folder == NULL) {
        folder = g_dir_make_tmp("mailvane-XXXXXX", NULL);
        classifier = classifier_new();
        g_assert_true(folder != NULL && classifier != NULL && atexit(remove_folder) == 0);
        g_assert_cmpint(glob(FIXTURES, 0, NULL, &fixtures), ==, 0);
    }
    for (size_t i = 0; i < fixtures.gl_pathc; i++)
        try_fixture(fixtures.gl_pathv[i], data, size, classifier);
    return 0;
}
