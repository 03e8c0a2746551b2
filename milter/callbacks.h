/* libmilter's callbacks: they pass each connection's events to its transaction. */
#ifndef MILTER_CALLBACKS_H
#define MILTER_CALLBACKS_H

#include "model/base/failure.h"

/* Comes before anything else is asked of libmilter. */
bool callbacks_register(bool tcp, struct failure *failure);

#endif
