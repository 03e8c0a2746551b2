#include "trainer/store/verify.h"

#include <glib.h>
#include <unistd.h>

#include "model/score/model_data.h"

static bool verify_file(const struct model *model, enum file_kind kind, struct failure *failure)
{
    struct model_file file;

    if (!model_open_file(model, kind, &file, failure))
        return false;
    file_close(&file);
    return true;
}

/* That file is its owner's alone, so the group cannot read it, and a copy may lack it. */
static bool has_exemplars(const struct model *model)
{
    g_autofree char *path =
        g_build_filename(model_version_path(model), file_name(FILE_EXEMPLARS), NULL);

    return access(path, R_OK) == 0;
}

/* Copied, because the folder's owner could end this process by truncating a mapped file. */
bool verify_model(const char *path, struct failure *failure)
{
    struct model *model = model_open(path, METHOD_COMBINED, MODEL_COPIED, failure);

    if (model == NULL)
        return false;

    struct model *bayes = model_open(model_version_path(model), METHOD_NB, MODEL_COPIED, failure);
    bool whole = bayes != NULL && verify_file(model, FILE_SPELLINGS, failure) &&
                 verify_file(model, FILE_VECTORS, failure) &&
                 (!has_exemplars(model) || verify_file(model, FILE_EXEMPLARS, failure));

    model_free(&bayes);
    model_free(&model);
    return whole;
}
