/* Why a call failed. Library code fills one in; the program decides what to print. */
#ifndef MODEL_BASE_FAILURE_H
#define MODEL_BASE_FAILURE_H

#include <stdbool.h>
#include <sysexits.h>

struct failure {
    int status;      /* an exit code from sysexits.h */
    char text[1024]; /* one line for the operator; control characters are replaced by '?' */
};

/* Records the reason and returns false, so that callers can write `return fail(...)`. */
bool fail(struct failure *failure, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool fail_no_memory(struct failure *failure);

#endif
