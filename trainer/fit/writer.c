#include "trainer/fit/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const char padding[FILE_ALIGNMENT];

static struct file_header make_header(enum file_kind kind, const struct section *sections)
{
    struct file_header header = {.version = FILE_FORMAT_VERSION, .kind = kind};
    XXH3_state_t state;

    memcpy(header.magic, FILE_MAGIC, sizeof(header.magic));
    for (size_t i = 0; i < FILE_SECTION_LIMIT; i++)
        header.section_sizes[i] = sections[i].size;
    XXH3_64bits_reset(&state);
    XXH3_64bits_update(&state, (const char *)&header + FILE_SUMMED_FROM,
                       sizeof(header) - FILE_SUMMED_FROM);
    for (size_t i = 0; i < FILE_SECTION_LIMIT; i++) {
        XXH3_64bits_update(&state, sections[i].data, sections[i].size);
        XXH3_64bits_update(&state, padding, file_padded(sections[i].size) - sections[i].size);
    }
    header.checksum = XXH3_64bits_digest(&state);
    return header;
}

static bool put(FILE *stream, const void *data, size_t size)
{
    return size == 0 || fwrite(data, size, 1, stream) == 1;
}

static bool write_file(const struct fit_request *request, enum file_kind kind,
                       const struct section *sections, uint64_t *checksum_r,
                       struct failure *failure)
{
    g_autofree char *path = g_build_filename(request->folder, file_name(kind), NULL);
    struct file_header header = make_header(kind, sections);
    FILE *stream = fopen(path, "wxe");
    bool written = stream != NULL &&
                   fchmod(fileno(stream), kind == FILE_EXEMPLARS ? 0600 : 0640) == 0 &&
                   put(stream, &header, sizeof(header));

    for (size_t i = 0; i < FILE_SECTION_LIMIT && written; i++)
        written = put(stream, sections[i].data, sections[i].size) &&
                  put(stream, padding, file_padded(sections[i].size) - sections[i].size);
    written = written && fflush(stream) == 0 && (request->temporary || fsync(fileno(stream)) == 0);
    if (!written)
        fail(failure, EX_IOERR, "cannot write %s: %s", path, strerror(errno));
    if (stream != NULL)
        (void)fclose(stream);
    *checksum_r = header.checksum;
    return written;
}

/* Only a vector's direction matters, so each is stretched to the full range of a byte. */
static GByteArray *round_vectors(const struct dense *vectors)
{
    GByteArray *bytes = g_byte_array_new();

    g_byte_array_set_size(bytes, (guint)(vectors->rows * vectors->columns));
    for (size_t i = 0; i < vectors->rows; i++) {
        const float *row = dense_row(vectors, i);
        uint8_t *rounded = bytes->data + i * vectors->columns;
        float largest = 1e-9F;

        for (size_t j = 0; j < vectors->columns; j++)
            largest = MAX(largest, fabsf(row[j]));
        for (size_t j = 0; j < vectors->columns; j++)
            rounded[j] = (uint8_t)(int)(row[j] / largest * INT8_MAX + copysignf(0.5F, row[j]));
    }
    return bytes;
}

static void append_string(GByteArray *strings, const char *string)
{
    g_byte_array_append(strings, (const guint8 *)string, (guint)strlen(string) + 1);
}

bool writer_save(const struct fit_request *request, struct model_data *data,
                 const struct annex *annex, char id_r[MODEL_ID_SIZE], struct failure *failure)
{
    const struct corpus *corpus = annex->exemplars->corpus;
    g_autoptr(GByteArray) vectors = round_vectors(annex->vectors);
    g_autoptr(GByteArray) sources = g_byte_array_new();
    g_autoptr(GByteArray) names = g_byte_array_new();
    struct section files[FILE_KINDS][FILE_SECTION_LIMIT] = {0};
    uint32_t rank = (uint32_t)annex->vectors->columns;
    uint64_t checksum = 0;

    for (size_t i = 0; i < dataset_size(annex->exemplars); i++)
        append_string(sources, dataset_example(annex->exemplars, i)->source);
    for (size_t i = 0; i < corpus->category_count; i++)
        append_string(names, corpus->categories[i]);

    vocabulary_describe(&data->vocabulary, files[FILE_VOCABULARY]);
    term_table_describe(&data->imcm, files[FILE_IMCM]);
    term_table_describe(&data->sr, files[FILE_SR]);
    dictionary_describe(&data->dictionary, files[FILE_SR] + TABLE_SECTIONS);
    term_table_describe(&data->bayes, files[FILE_NB]);
    files[FILE_NB][TABLE_SECTIONS] = SECTION(data->bayes_categories, corpus->class_count);
    term_table_describe(&data->context, files[FILE_CONTEXT]);
    files[FILE_CONTEXT][TABLE_SECTIONS] = SECTION(data->priors, corpus->class_count);
    files[FILE_CONTEXT][TABLE_SECTIONS + 1] = SECTION(data->history.entries, data->history.count);
    files[FILE_SPELLINGS][0] = SECTION(annex->spellings->str, annex->spellings->len);
    files[FILE_SPELLINGS][1] =
        SECTION(annex->message_counts, vocabulary_word_count(&data->vocabulary));
    files[FILE_VECTORS][0] = SECTION(&rank, 1);
    files[FILE_VECTORS][1] = SECTION(vectors->data, vectors->len);
    files[FILE_EXEMPLARS][0] = SECTION(sources->data, sources->len);
    files[FILE_MANIFEST][0] = SECTION(&data->manifest, 1);
    files[FILE_MANIFEST][1] = SECTION(names->data, names->len);
    files[FILE_MANIFEST][2] = SECTION(data->bars, corpus->category_count);

    for (int kind = 0; kind < FILE_KINDS; kind++) {
        if (kind != FILE_MANIFEST && !write_file(request, kind, files[kind], &checksum, failure))
            return false;
        data->manifest.checksums[kind] = file_is_bound(kind) ? checksum : 0;
    }
    if (!write_file(request, FILE_MANIFEST, files[FILE_MANIFEST], &checksum, failure))
        return false;
    model_format_id(checksum, id_r);
    return true;
}
