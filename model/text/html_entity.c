#include "model/text/html_entity.h"

#include <glib.h>
#include <libxml/HTMLparser.h>
#include <stdlib.h>

#include "model/text/charset.h"

enum {
    NAME_MIN = 2,
    NAME_MAX_OPEN = 6, /* only Latin-1's names may go without a semicolon */
    LATIN1_MAX = 0xff,
};

/* As in browsers, numbers among the C1 controls mean what those bytes do in Windows-1252. */
static uint32_t windows_character(struct reading *reading, char byte)
{
    struct charset charset;
    struct buffer character = {0};

    charset_open(&charset, "windows-1252", reading);
    charset_convert(&charset, &byte, 1, true, &character);
    charset_close(&charset);

    uint32_t code = character.length > 0 ? g_utf8_get_char(character.data) : ' ';
    buffer_free(&character);
    return code;
}

static size_t decode_number(struct reading *reading, const char *name, uint32_t *code_r)
{
    bool hex = g_ascii_tolower(name[1]) == 'x';
    const char *digits = name + 1 + hex;
    char *end;

    if (hex ? !g_ascii_isxdigit(*digits) : !g_ascii_isdigit(*digits))
        return 0;

    unsigned long code = strtoul(digits, &end, hex ? 16 : 10);
    if (code == 0 || code > UINT32_MAX || !g_unichar_validate((gunichar)code))
        *code_r = 0xfffd;
    else if (code >= 0x80 && code < 0xa0)
        *code_r = windows_character(reading, (char)code);
    else
        *code_r = (uint32_t)code;
    return (size_t)(end - name);
}

static uint32_t look_up(struct reading *reading, const char *name)
{
    /* libxml2 searches its table in order of code, so only the common names are cheap. */
    const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);

    reading_spend(reading, entity != NULL && entity->value <= 0xa0 ? COST_TAG : COST_ENTITY_NAME);
    return entity != NULL ? entity->value : 0;
}

/* Without a semicolon, the name may run on into the text. */
static size_t decode_open_name(struct reading *reading, const char *name, uint32_t *code_r)
{
    char start[NAME_MAX_OPEN + 1];

    g_strlcpy(start, name, sizeof(start));
    for (size_t length = strlen(start); length >= NAME_MIN; start[--length] = '\0') {
        *code_r = look_up(reading, start);
        if (*code_r != 0 && *code_r <= LATIN1_MAX)
            return length;
    }
    return 0;
}

size_t html_entity_decode(struct reading *reading, const char *name, bool closed,
                          char text_r[ENTITY_TEXT_SIZE])
{
    size_t used = strlen(name);
    uint32_t code = 0;

    if (*name == '#')
        used = decode_number(reading, name, &code);
    else if (!closed || used < NAME_MIN)
        used = decode_open_name(reading, name, &code);
    else if ((code = look_up(reading, name)) == 0 && html_name_decode(name, text_r))
        return used;
    /* A name that is still unknown is some symbol's, and no word. */
    text_r[g_unichar_to_utf8(code <= ' ' || code == 0xa0 ? ' ' : code, text_r)] = '\0';
    return used;
}
