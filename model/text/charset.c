#include "model/text/charset.h"

#include <errno.h>
#include <glib.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ustring.h>

#define REPLACEMENT "\xef\xbf\xbd"

enum {
    UTF16_STEP = 1024,
};

static const char utf8[] = "utf-8";
static const char latin[] = "windows-1252";

/* Senders put these labels on text in a wider charset. Each row covers ICU's aliases too. */
static const struct widening {
    const char *label;
    const char *name; /* NULL where the label says nothing about 8-bit bytes */
} widenings[] = {
    {"utf-8", utf8},
    {"us-ascii", NULL},
    {"iso-8859-1", latin},
    {"windows-1252", latin},
    {"gb2312", "gb18030"},
    {"gbk", "gb18030"},
    {"x-gbk", "gb18030"},
    {"gb_2312-80", "gb18030"},
    {"euc-kr", "windows-949"},
    {"cp949", "windows-949"},
    {"big5", "big5-hkscs"},
    {"iso-8859-9", "windows-1254"},
    {"iso-2022-jp-ms", "iso-2022-jp"},
    {"cp50220", "iso-2022-jp"},
    {"cp50221", "iso-2022-jp"},
    {"cp51932", "euc-jp"},
};

/* Unlike ucnv_open(), this accepts neither options nor paths. */
static const char *canonical_name(const char *label)
{
    UErrorCode error = U_ZERO_ERROR;
    const char *name = ucnv_getAlias(label, 0, &error);

    return U_SUCCESS(error) ? name : NULL;
}

static const char *converter_name(const char *label)
{
    if (*label == '\0')
        return NULL;
    /* The usual spellings need no look-up in ICU's data. */
    for (size_t i = 0; i < G_N_ELEMENTS(widenings); i++) {
        if (g_ascii_strcasecmp(label, widenings[i].label) == 0)
            return widenings[i].name;
    }

    const char *name = canonical_name(label);
    for (size_t i = 0; name != NULL && i < G_N_ELEMENTS(widenings); i++) {
        if (g_strcmp0(name, canonical_name(widenings[i].label)) == 0)
            return widenings[i].name;
    }
    return name;
}

bool charset_is_declared(const char *label)
{
    return converter_name(label) != NULL;
}

/* Tries only names from ICU's data, never the sender's own. Returns NULL if none will do. */
static iconv_t open_system_converter(const char *name)
{
    UErrorCode error = U_ZERO_ERROR;

    for (uint16_t i = 0; i < ucnv_countAliases(name, &error); i++) {
        iconv_t system = iconv_open("UTF-8", ucnv_getAlias(name, i, &error));

        if ((intptr_t)system != -1)
            return system;
    }
    return NULL;
}

bool charset_is_known(const char *label)
{
    return charset_is_declared(label) || canonical_name(label) != NULL;
}

bool charset_is_plain(const char *bytes, size_t length)
{
    /* ISO 2022 is all ASCII, between its escapes. */
    return length == 0 ||
           (ascii_length(bytes, length) == length && memchr(bytes, '\033', length) == NULL);
}

const char *charset_of_raw_header(const struct reading *reading, const char *bytes, size_t length)
{
    if (*reading->charset == '\0' || charset_is_plain(bytes, length))
        return reading->settings->charset;

    const char *declared = converter_name(reading->charset);
    const char *configured = converter_name(reading->settings->charset);
    /* A few legacy characters can pass for UTF-8, so a site's own charset comes before it. */
    if ((declared == utf8 || configured == utf8 || configured == NULL) &&
        ascii_length(bytes, length) < length && g_utf8_validate_len(bytes, length, NULL))
        return utf8;
    return g_ascii_strncasecmp(declared, "utf", strlen("utf")) == 0 ? reading->settings->charset
                                                                    : reading->charset;
}

void charset_open(struct charset *charset, const char *label, struct reading *reading)
{
    const char *name = converter_name(label);

    if (name == NULL)
        name = converter_name(reading->settings->charset);
    *charset = (struct charset){
        .reading = reading, .name = name == utf8 ? NULL : name, .extends_ascii = name == latin};
}

static void note_bad_bytes(struct reading *reading)
{
    reading->notes |= NOTE_UNDECODABLE;
    reading_spend(reading, COST_BAD_BYTE);
}

size_t ascii_length(const char *bytes, size_t length)
{
    size_t done = 0;

    for (uint64_t words[4]; length - done >= sizeof(words); done += sizeof(words)) {
        memcpy(words, bytes + done, sizeof(words));
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080)
            break;
    }
    while (done < length && U8_IS_SINGLE(bytes[done]))
        done++;
    return done;
}

/* Copies valid UTF-8 and replaces the rest. Returns how much it took: all but a cut character. */
static size_t copy_utf8(struct charset *charset, const char *bytes, size_t length, bool last,
                        struct buffer *out)
{
    /* ICU's macros need signed offsets. */
    ptrdiff_t copied = 0;
    ptrdiff_t at = (ptrdiff_t)ascii_length(bytes, length);
    ptrdiff_t end = (ptrdiff_t)length;

    reading_spend(charset->reading, at < end ? length * COST_CONVERTED_BYTE : 0);
    if (!last)
        U8_TRUNCATE_IF_INCOMPLETE(bytes, at, end);
    while (at < end) {
        ptrdiff_t start = at;
        UChar32 c;

        U8_NEXT(bytes, at, end, c);
        if (c < 0) {
            buffer_add(out, bytes + copied, (size_t)(start - copied));
            buffer_add(out, REPLACEMENT, strlen(REPLACEMENT));
            note_bad_bytes(charset->reading);
            copied = at;
        }
    }
    buffer_add(out, bytes + copied, (size_t)(end - copied));
    return (size_t)end;
}

/* The same, by the C library's converter. */
static size_t copy_converted(struct charset *charset, const char *bytes, size_t length, bool last,
                             struct buffer *out)
{
    char *at = (char *)bytes;
    size_t left = length;

    reading_spend(charset->reading, length * COST_CONVERTED_BYTE);
    while (left > 0) {
        char converted[UTF16_STEP];
        char *stop = converted;
        size_t room = sizeof(converted);
        int error = iconv(charset->system, &at, &left, &stop, &room) == SIZE_MAX ? errno : 0;

        buffer_add(out, converted, (size_t)(stop - converted));
        if (error == EINVAL && !last && left < sizeof(charset->partial))
            break;
        if (error != 0 && error != E2BIG && left > 0) {
            buffer_add(out, REPLACEMENT, strlen(REPLACEMENT));
            note_bad_bytes(charset->reading);
            at++;
            left--;
        }
    }
    return length - left;
}

static void convert_whole_characters(struct charset *charset, const char *bytes, size_t length,
                                     bool last, struct buffer *out)
{
    size_t (*copy)(struct charset *, const char *, size_t, bool, struct buffer *) =
        charset->system != NULL ? copy_converted : copy_utf8;
    char *partial = charset->partial;

    while (charset->partial_length > 0 && (length > 0 || last)) {
        if (length > 0) {
            partial[charset->partial_length++] = *bytes++;
            length--;
        }

        size_t taken = copy(charset, partial, charset->partial_length, last && length == 0, out);
        charset->partial_length -= taken;
        memmove(partial, partial + taken, charset->partial_length);
    }
    if (length > 0) {
        size_t taken = copy(charset, bytes, length, last, out);

        charset->partial_length = length - taken;
        memcpy(partial, bytes + taken, charset->partial_length);
    }
}

static void replace_bad_bytes(const void *context, UConverterToUnicodeArgs *args, const char *bytes,
                              int32_t length, UConverterCallbackReason reason, UErrorCode *error)
{
    static const UChar replacement = 0xfffd;
    struct reading *reading = (struct reading *)context;

    (void)bytes;
    (void)length;
    if (reason > UCNV_IRREGULAR)
        return;
    *error = U_ZERO_ERROR;
    /* Two escape sequences in a row, as where ISO-2022-JP strings were joined, lose nothing. */
    if (reason == UCNV_IRREGULAR) {
        reading_spend(reading, COST_BAD_BYTE);
        return;
    }
    note_bad_bytes(reading);
    ucnv_cbToUWriteUChars(args, &replacement, 1, 0, error);
}

/* A charset that neither library can open is read as UTF-8, which keeps its ASCII. */
static void open_converter(struct charset *charset)
{
    UErrorCode error = U_ZERO_ERROR;

    reading_spend(charset->reading, COST_CONVERTER);
    charset->converter = ucnv_open(charset->name, &error);
    ucnv_setToUCallBack(charset->converter, replace_bad_bytes, charset->reading, NULL, NULL,
                        &error);
    if (error == U_MEMORY_ALLOCATION_ERROR) {
        charset->reading->notes |= NOTE_NO_MEMORY;
    } else if (charset->converter == NULL) {
        reading_spend(charset->reading, COST_SYSTEM_CONVERTER);
        charset->system = open_system_converter(charset->name);
        charset->name = NULL;
    }
}

static void add_utf16(struct buffer *out, const UChar *units, int32_t count)
{
    UErrorCode error = U_ZERO_ERROR;
    int32_t room = 3 * count;
    int32_t length = 0;

    if (count == 0 || !buffer_reserve(out, (size_t)room))
        return;
    u_strToUTF8WithSub(out->data + out->length, room, &length, units, count, 0xfffd, NULL, &error);
    out->length += (size_t)length;
}

static void convert_other(struct charset *charset, const char *at, const char *end, bool last,
                          struct buffer *out)
{
    UErrorCode error;

    reading_spend(charset->reading, (size_t)(end - at) * COST_CONVERTED_BYTE);
    do {
        UChar units[1 + UTF16_STEP];
        UChar *stop = units;

        if (charset->lead != 0)
            *stop++ = charset->lead;
        error = U_ZERO_ERROR;
        ucnv_toUnicode(charset->converter, &stop, stop + UTF16_STEP, &at, end, NULL, (UBool)last,
                       &error);
        bool more = !last || error == U_BUFFER_OVERFLOW_ERROR;
        charset->lead = more && stop > units && U16_IS_LEAD(stop[-1]) ? *--stop : 0;
        add_utf16(out, units, (int32_t)(stop - units));
    } while (error == U_BUFFER_OVERFLOW_ERROR);
}

void charset_convert(struct charset *charset, const char *bytes, size_t length, bool last,
                     struct buffer *out)
{
    if (charset->extends_ascii && ascii_length(bytes, length) == length) {
        buffer_add(out, bytes, length);
        return;
    }
    if (charset->name != NULL && charset->converter == NULL && length > 0)
        open_converter(charset);
    if (charset->converter != NULL)
        convert_other(charset, bytes, bytes + length, last, out);
    else
        convert_whole_characters(charset, bytes, length, last, out);
}

void charset_close(struct charset *charset)
{
    if (charset->converter != NULL)
        ucnv_close(charset->converter);
    if (charset->system != NULL)
        iconv_close(charset->system);
    charset->converter = NULL;
    charset->system = NULL;
}
