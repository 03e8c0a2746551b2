/* Mail in an awkward form, beside the plain words that it must give. */
#ifndef TESTS_UNIT_MESSAGE_FORMS_H
#define TESTS_UNIT_MESSAGE_FORMS_H

#include <setjmp.h>
#include <stdarg.h>

#include "tests/unit/message/feeding.h"

#include <cmocka.h>

struct form {
    const char *name;
    const char *mail;
    const char *body;
    const char *subject;   /* NULL for none */
    const char *headers;   /* NULL for none */
    const char *stored_as; /* the mail is first converted to this charset, by iconv */
    unsigned notes;
};

#define FORM(title, ...)                   \
    {                                      \
        .name = title, .mail = __VA_ARGS__ \
    }

/* Runs a test per form, in every way of feeding it. Returns the number that failed. */
int run_forms(const struct form *forms, size_t count);

#endif
