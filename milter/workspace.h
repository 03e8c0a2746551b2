/*
 * Working memory that messages borrow. libmilter's threads come and go and most connections are
 * idle, so neither is a good owner.
 */
#ifndef MILTER_WORKSPACE_H
#define MILTER_WORKSPACE_H

#include "model/score/classifier.h"
#include "model/text/message.h"

/* Before any thread uses the rest. */
void workspace_prepare(void);

struct pooled_reader {
    struct message *message;
    struct text_settings settings;
};

/* Never waits. Returns NULL when out of memory. */
struct pooled_reader *workspace_borrow_reader(const struct text_settings *settings);
void workspace_return_reader(struct pooled_reader **reader);

/*
 * classifier_run() on a borrowed classifier. They are large, so there are only two for each core;
 * when all are busy, so is every core, and waiting for one loses nothing.
 */
bool workspace_classify(const struct model *model, const struct verdict_settings *settings,
                        const struct text *text, struct verdict *verdict_r);

#endif
