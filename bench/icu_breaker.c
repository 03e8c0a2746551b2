/*
 * Times ICU's word breaker over NUL-terminated texts in UTF-8, and prints CPU seconds. Reading,
 * conversion to UTF-16 and the loading of ICU's dictionaries are left out.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unicode/ubrk.h>
#include <unicode/ustring.h>

static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_breaks(UBreakIterator *breaker, const char *text, int32_t length,
                          UErrorCode *status)
{
    UChar *units = malloc(length * sizeof(UChar));
    int32_t count = 0;

    u_strFromUTF8(units, length, &count, text, length - 1, status);
    double start = cpu_seconds();
    ubrk_setText(breaker, units, count, status);
    while (U_SUCCESS(*status) && ubrk_next(breaker) != UBRK_DONE)
        continue;
    double spent = cpu_seconds() - start;
    free(units);
    return spent;
}

int main(void)
{
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaker = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    char *text = NULL;
    size_t capacity = 0;
    double seconds = 0;

    time_breaks(breaker, "中文", sizeof("中文"), &status);
    for (ssize_t length; (length = getdelim(&text, &capacity, '\0', stdin)) > 0;)
        seconds += time_breaks(breaker, text, (int32_t)length, &status);
    free(text);
    if (U_FAILURE(status)) {
        fprintf(stderr, "icu_breaker: %s\n", u_errorName(status));
        return EX_DATAERR;
    }
    ubrk_close(breaker);
    printf("%f\n", seconds);
    return EX_OK;
}
