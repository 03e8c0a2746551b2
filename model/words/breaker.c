#include "model/words/breaker.h"

#include <stdlib.h>

bool breaker_reset(struct breaker *breaker, size_t length)
{
    if (length >= breaker->capacity) {
        free(breaker->units);
        breaker->units = malloc((length + 1) * sizeof(UChar));
        breaker->capacity = breaker->units ? length + 1 : 0;
    }
    breaker->count = breaker->at = breaker->next_break = 0;
    return breaker->units != NULL;
}

bool breaker_start(struct breaker *breaker)
{
    UErrorCode status = U_ZERO_ERROR;

    if (!breaker->iterator)
        breaker->iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    if (U_SUCCESS(status))
        ubrk_setText(breaker->iterator, breaker->units, breaker->count, &status);
    return U_SUCCESS(status);
}

size_t breaker_next(struct breaker *breaker)
{
    const UChar *units = breaker->units;
    int32_t at = breaker->at;
    size_t length = 0;

    if (at == breaker->next_break) {
        int32_t found = ubrk_next(breaker->iterator);
        breaker->next_break = found == UBRK_DONE ? breaker->count : found;
    }
    for (; at < breaker->next_break && units[at] != BREAKER_RUN_END; at++)
        length += 1 + (units[at] >= 0x80) + (units[at] >= 0x800 && !U16_IS_SURROGATE(units[at]));
    breaker->at = length > 0 ? at : at + 1;
    return length;
}

void breaker_close(struct breaker *breaker)
{
    if (breaker->iterator)
        ubrk_close(breaker->iterator);
    free(breaker->units);
    *breaker = (struct breaker){0};
}
