#include "model/text/segment/breaker.h"

#include <stdlib.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

bool breaker_start(struct breaker *breaker, const char *bytes, size_t length)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0;

    if (!breaker->iterator)
        breaker->iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    if (length > breaker->capacity) {
        free(breaker->units);
        breaker->units = malloc(length * sizeof(UChar));
        breaker->capacity = breaker->units ? length : 0;
    }
    if (U_FAILURE(status) || !breaker->units)
        return false;

    for (size_t at = 0; at < length;) {
        UChar32 code;
        U8_NEXT_UNSAFE(bytes, at, code);
        /* Only some versions of ICU take '@' for a letter, as our rule for ASCII does. */
        U16_APPEND_UNSAFE(breaker->units, count, code == '@' ? 'a' : code);
    }
    breaker->unit = 0;
    ubrk_setText(breaker->iterator, breaker->units, count, &status);
    return U_SUCCESS(status);
}

size_t breaker_next(struct breaker *breaker)
{
    int32_t end = ubrk_next(breaker->iterator);
    size_t length = 0;

    for (; breaker->unit < end; breaker->unit++) {
        UChar unit = breaker->units[breaker->unit];
        length += U16_IS_SURROGATE(unit) ? 2 : U8_LENGTH(unit);
    }
    return length;
}

void breaker_close(struct breaker *breaker)
{
    if (breaker->iterator)
        ubrk_close(breaker->iterator);
    free(breaker->units);
    *breaker = (struct breaker){0};
}
