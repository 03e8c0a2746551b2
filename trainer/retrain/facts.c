#include "trainer/retrain/facts.h"

#include <unistd.h>

#include "model/score/model_data.h"
#include "trainer/base/folder.h"
#include "trainer/retrain/child.h"

struct inspection {
    const struct verdict_settings *verdict;
    int folder;
};

static void count_mail(const struct model *model, struct model_facts *facts)
{
    const struct model_data *data = model_data(model);
    const struct calibration *calibration = &data->manifest.calibrations[METHOD_COMBINED];

    facts->category_count = model_category_count(model);
    for (size_t i = 0; i < data->dictionary.vectors.count; i++)
        facts->messages += data->dictionary.exemplars[i].category < facts->category_count;
    facts->held_out = calibration->trial_count;
    facts->held_out_right = calibration->steps[0].right;
}

bool facts_read_here(const struct verdict_settings *verdict, struct model_facts *facts_r,
                     struct failure *failure)
{
    struct model *model =
        verify_model(".", failure) ? model_open(".", METHOD_COMBINED, MODEL_COPIED, failure) : NULL;

    *facts_r = (struct model_facts){0};
    if (model == NULL)
        return false;
    g_strlcpy(facts_r->id, model_id(model), sizeof(facts_r->id));
    facts_r->coverage = coverage_at(model, verdict->method, verdict->precision);
    count_mail(model, facts_r);
    model_free(&model);
    return true;
}

/* The version's owner or, in place of root, nobody with the version's group. */
static bool become_inspector(int folder, struct failure *failure)
{
    struct stat status;

    if (fstat(folder, &status) != 0 || fchdir(folder) != 0)
        return fail(failure, EX_IOERR, "cannot enter the live version");

    struct account account = status.st_uid != 0
                                 ? account_of_file(&status)
                                 : (struct account){account_nobody().uid, status.st_gid, ""};

    return child_become(&account, failure);
}

static bool inspect(void *context, FILE *parent, struct failure *failure)
{
    const struct inspection *inspection = context;
    struct model_facts facts;

    if (!become_inspector(inspection->folder, failure))
        return false;
    child_close_files(parent);
    if (!facts_read_here(inspection->verdict, &facts, failure))
        return false;
    child_send(parent, &facts, sizeof(facts));
    return true;
}

struct model_facts facts_of_live(const struct store *store, const struct config *config)
{
    const struct version *live = versions_live(store->versions);
    struct inspection inspection = {&config->verdict,
                                    live != NULL ? folder_open(store->fd, live->name) : -1};
    struct model_facts facts = {0};
    struct failure unused;
    struct child child;
    int origin;

    if (inspection.folder < 0)
        return facts;
    if (geteuid() != 0) {
        if (folder_enter(inspection.folder, &origin))
            facts_read_here(&config->verdict, &facts, &unused);
        folder_leave(origin);
    } else if (child_start(&child, inspect, &inspection, config->training.time_limit, &unused)) {
        child_receive_struct(&child, &facts, sizeof(facts));
        child_finish(&child, &unused);
        facts.id[sizeof(facts.id) - 1] = '\0';
    }
    close(inspection.folder);
    return facts;
}
