#include "model/base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct failure *failure, int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(failure->text, sizeof(failure->text), format, args);
    va_end(args);
    /* File and category names come from users, and this text ends up in terminals and logs. */
    for (char *c = failure->text; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    }
    failure->status = status;
    return false;
}

bool fail_no_memory(struct failure *failure)
{
    return fail(failure, EX_OSERR, "out of memory");
}
