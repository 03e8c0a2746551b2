/* The gate: compares a new model with an earlier one. Refusals have the status GATE_REFUSED. */
#ifndef TRAINER_RETRAIN_GATE_H
#define TRAINER_RETRAIN_GATE_H

#include "trainer/retrain/report.h"

enum {
    GATE_REFUSED = EX_UNAVAILABLE
};

struct gate {
    const struct summary *before;
    const struct summary *now;
    bool day_old; /* `before` is not the live version */
    bool mailbox; /* every archive has its inbox, so what is missing was thrown away on purpose */
};

/* Needs only the counts of messages, so it can come before the fit. */
bool gate_check_size(const struct gate *gate, struct failure *failure);
bool gate_check_quality(const struct gate *gate, struct failure *failure);
/* `before` is at the configured precision. */
bool gate_check_precision(const struct gate *gate, const struct coverage *before,
                          struct failure *failure);

/* Warnings of the losses that it lets pass. The caller frees them with g_strfreev(). */
char **gate_list_losses(const struct summary *before, const struct summary *now);

/* Two standard errors of the held-out accuracy. */
double gate_uncertainty(const struct summary *summary);

#endif
