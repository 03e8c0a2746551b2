/* Threads that nobody waits for. */
#ifndef MILTER_THREAD_H
#define MILTER_THREAD_H

#include "model/base/failure.h"

bool thread_start(void *(*run)(void *), void *argument, struct failure *failure);

#endif
