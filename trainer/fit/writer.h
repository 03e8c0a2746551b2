/* Writing model files. */
#ifndef TRAINER_FIT_WRITER_H
#define TRAINER_FIT_WRITER_H

#include "model/score/model_data.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/dataset.h"
#include "trainer/fit/fit.h"

/* What only reports need. */
struct annex {
    const GString *spellings;
    const uint32_t *message_counts; /* by word */
    const struct dense *vectors;
    const struct dataset *exemplars;
};

/* Writes every file, and fills in the manifest's checksums on the way. */
bool writer_save(const struct fit_request *request, struct model_data *data,
                 const struct annex *annex, char id_r[MODEL_ID_SIZE], struct failure *failure);

#endif
