#include "model/score/model.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/score/model_data.h"

struct model {
    struct model_data data;
    struct model_file files[FILE_KINDS];
    const char *names[CATEGORY_LIMIT];
    char *version_path;
    enum model_access access;
    char id[MODEL_ID_SIZE];
};

static bool text_settings_are_valid(const struct text_settings *text)
{
    uint8_t flag;

    memcpy(&flag, &text->keep_subject_tag, sizeof(flag));
    return flag <= 1 && text->limit >= TEXT_LIMIT_MIN && text->limit <= TEXT_LIMIT_MAX &&
           text->charset[sizeof(text->charset) - 1] == '\0' &&
           text->headers[sizeof(text->headers) - 1] == '\0';
}

/* Names go into headers and logs, so even a well-formed file may not bring line breaks. */
static bool name_is_valid(const char *name)
{
    size_t length = 0;

    while ((unsigned char)name[length] >= ' ' && name[length] != '\x7f')
        length++;
    return name[length] == '\0' && length > 0 && length <= CATEGORY_NAME_LIMIT;
}

static bool attach_manifest(struct model *model, const struct section *sections)
{
    struct manifest *manifest = &model->data.manifest;

    if (sections[0].size != sizeof(*manifest) &&
        sections[0].size != offsetof(struct manifest, checksums[FILE_EXEMPLARS]))
        return false;
    memcpy(manifest, sections[0].data, sections[0].size);
    model->data.bars = manifest->stacked ? sections[2].data : NULL;
    if (sections[2].size !=
            (manifest->stacked ? manifest->category_count : 0) * sizeof(*model->data.bars) ||
        manifest_class_count(manifest) < 2 || manifest->category_count > CATEGORY_LIMIT ||
        !section_split_strings(sections[1], model->names, manifest->category_count))
        return false;
    for (size_t i = 0; i < manifest->category_count; i++) {
        if (!name_is_valid(model->names[i]))
            return false;
    }
    return text_settings_are_valid(&manifest->text) && sr_settings_are_valid(&manifest->sr);
}

static bool attach(struct model *model, enum file_kind kind, const struct section *sections)
{
    struct model_data *data = &model->data;
    size_t classes = manifest_class_count(&data->manifest);
    size_t words = vocabulary_word_count(&data->vocabulary);

    switch (kind) {
    case FILE_VOCABULARY:
        return vocabulary_attach(&data->vocabulary, sections);
    case FILE_IMCM:
        return term_table_attach(&data->imcm, sections, classes);
    case FILE_SR:
        return term_table_attach(&data->sr, sections, classes) &&
               dictionary_attach(&data->dictionary, sections + TABLE_SECTIONS, words, classes) &&
               data->dictionary.postings.count == words;
    case FILE_NB:
        data->bayes_categories = sections[TABLE_SECTIONS].data;
        return term_table_attach(&data->bayes, sections, classes) &&
               sections[TABLE_SECTIONS].size == classes * sizeof(struct bayes_category);
    case FILE_CONTEXT:
        data->priors = sections[TABLE_SECTIONS].data;
        return term_table_attach(&data->context, sections, classes) &&
               sections[TABLE_SECTIONS].size == classes * sizeof(struct class_prior) &&
               history_attach(&data->history, sections[TABLE_SECTIONS + 1], classes);
    default:
        return attach_manifest(model, sections);
    }
}

bool model_open_file(const struct model *model, enum file_kind kind, struct model_file *file_r,
                     struct failure *failure)
{
    if (!file_open(file_r, model->version_path, kind, model->access, failure))
        return false;
    if (!file_is_bound(kind) || file_r->checksum == model->data.manifest.checksums[kind])
        return true;
    file_close(file_r);
    return file_fail_damaged(model->version_path, kind, "it is from another model", failure);
}

static bool load(struct model *model, enum file_kind kind, struct failure *failure)
{
    return model_open_file(model, kind, &model->files[kind], failure) &&
           (attach(model, kind, model->files[kind].sections) ||
            file_fail_contents(model->version_path, kind, failure));
}

static bool load_for(struct model *model, enum method method, struct failure *failure)
{
    bool combined = method == METHOD_COMBINED;

    return load(model, FILE_MANIFEST, failure) && load(model, FILE_VOCABULARY, failure) &&
           (!(combined || method == METHOD_IMCM) || load(model, FILE_IMCM, failure)) &&
           (!(combined || method == METHOD_SR) || load(model, FILE_SR, failure)) &&
           (method != METHOD_NB || load(model, FILE_NB, failure)) &&
           (!model->data.manifest.stacked || load(model, FILE_CONTEXT, failure));
}

/* The link is followed once, so that a publication cannot mix two versions' files. */
static bool find_version(struct model *model, const char *folder, struct failure *failure)
{
    char path[PATH_MAX + 16];
    /* A process may have been put in a version folder whose path it cannot follow. */
    bool here = strcmp(folder, ".") == 0 && access(file_name(FILE_MANIFEST), F_OK) == 0;

    snprintf(path, sizeof(path), "%s/%s", folder, MODEL_CURRENT);
    model->version_path = here ? strdup(folder) : realpath(path, NULL);
    if (model->version_path == NULL && errno == ENOENT) {
        snprintf(path, sizeof(path), "%s/%s", folder, file_name(FILE_MANIFEST));
        if (access(path, F_OK) == 0)
            model->version_path = realpath(folder, NULL);
    }
    if (model->version_path != NULL)
        return true;
    if (errno == ENOENT || errno == ENOTDIR)
        return fail(failure, EX_NOINPUT, "no model in %s: make one with `mailvane train`", folder);
    return fail(failure, errno == EACCES ? EX_NOPERM : EX_IOERR, "cannot open model %s: %s", folder,
                strerror(errno));
}

struct model *model_open(const char *folder, enum method method, enum model_access access,
                         struct failure *failure)
{
    struct model *model = calloc(1, sizeof(*model));

    if (model == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    model->access = access;
    if (!find_version(model, folder, failure) || !load_for(model, method, failure)) {
        model_free(&model);
        return NULL;
    }
    model_format_id(model->files[FILE_MANIFEST].checksum, model->id);
    return model;
}

void model_free(struct model **model)
{
    if (*model == NULL)
        return;
    for (size_t kind = 0; kind < FILE_KINDS; kind++)
        file_close(&(*model)->files[kind]);
    free((*model)->version_path);
    free(*model);
    *model = NULL;
}

void model_format_id(uint64_t checksum, char id_r[MODEL_ID_SIZE])
{
    snprintf(id_r, MODEL_ID_SIZE, "%08x", (unsigned)(checksum >> 32));
}

const struct model_data *model_data(const struct model *model)
{
    return &model->data;
}

const char *model_id(const struct model *model)
{
    return model->id;
}

const char *model_version_path(const struct model *model)
{
    return model->version_path;
}

const struct text_settings *model_text_settings(const struct model *model)
{
    return &model->data.manifest.text;
}

size_t model_category_count(const struct model *model)
{
    return model->data.manifest.category_count;
}

const char *model_category_name(const struct model *model, int category)
{
    return model->names[category];
}

int model_thread_category(const struct model *model, const struct text *text)
{
    const struct history_entry *parent = history_parent(&model->data.history, context_of(text));

    return parent != NULL && parent->label < model_category_count(model) ? parent->label
                                                                         : NO_CATEGORY;
}

bool model_knows_message(const struct model *model, const struct text *text)
{
    return history_find(&model->data.history, history_message_key(text)).count > 0;
}

size_t model_size(const struct model *model)
{
    size_t size = sizeof(*model);

    for (size_t kind = 0; kind < FILE_KINDS; kind++)
        size += model->files[kind].size;
    return size;
}

bool model_precision_point(const struct model *model, enum method method, double precision,
                           struct precision_point *point_r)
{
    return confidence_for_precision(&model->data, method, precision, point_r);
}
