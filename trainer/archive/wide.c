#include "trainer/archive/wide.h"

#include <glib.h>
#include <string.h>

static size_t read_narrow(struct input *input, char *bytes_r, size_t size)
{
    struct wide *wide = input->context;
    struct input *outer = wide->outer;
    char *out = bytes_r;
    size_t length;

    do {
        UErrorCode error = U_ZERO_ERROR;

        length = input_fill(outer, 1);
        const char *at = outer->data;
        ucnv_convertEx(wide->to, wide->from, &out, bytes_r + size, &at, at + length, wide->pivot,
                       &wide->pivot_start, &wide->pivot_end,
                       wide->pivot + G_N_ELEMENTS(wide->pivot), false, (UBool)(length == 0),
                       &error);
        input_skip(outer, (size_t)(at - outer->data));
    } while (out == bytes_r && length > 0);
    if (out == bytes_r && outer->error != NULL)
        return input_fail(input, outer->error);
    return (size_t)(out - bytes_r);
}

bool wide_open(struct wide *wide, struct input *outer)
{
    UErrorCode error = U_ZERO_ERROR;

    if (input_fill(outer, 2) < 2 ||
        (memcmp(outer->data, "\xff\xfe", 2) != 0 && memcmp(outer->data, "\xfe\xff", 2) != 0))
        return false;
    wide->outer = outer;
    wide->from = ucnv_open("UTF-16", &error);
    wide->to = ucnv_open("UTF-8", &error);
    if (U_FAILURE(error))
        g_error("out of memory");
    wide->pivot_start = wide->pivot_end = wide->pivot;
    input_init(&wide->narrow, read_narrow, wide);
    return true;
}

void wide_close(struct wide *wide)
{
    ucnv_close(wide->from);
    ucnv_close(wide->to);
    input_clear(&wide->narrow);
}
