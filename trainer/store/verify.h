/* Whether a model is whole, whatever the method or command that will use it. */
#ifndef TRAINER_STORE_VERIFY_H
#define TRAINER_STORE_VERIFY_H

#include "model/base/failure.h"

/* `path` and the failures are as for model_open(). */
bool verify_model(const char *path, struct failure *failure);

#endif
