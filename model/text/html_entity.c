#include "model/text/html_entity.h"

#include <glib.h>
#define XML_DEPRECATED /* 2.15 marks htmlEntityLookup(), and offers nothing in its place */
#include <libxml/HTMLparser.h>
#include <stdlib.h>

#include "model/text/charset.h"

enum {
    NAME_MIN = 2,
    NAME_MAX_OPEN = 6, /* only Latin-1's names may go without a semicolon */
    LATIN1_MAX = 0xff,
};

/*
 * The names that HTML5 added and mail uses; libxml2 gives those of HTML 4. Encoders such as PHP's
 * htmlentities() write these for all punctuation and for the letters of most European languages.
 * The rest of HTML5's two thousand names are symbols.
 */
struct entity {
    const char *name;
    const char *text;
};

/* clang-format off */
static const struct entity plain[] = {
    {"Tab", " "}, {"NewLine", " "}, {"excl", "!"}, {"QUOT", "\""}, {"num", "#"}, {"dollar", "$"},
    {"percnt", "%"}, {"AMP", "&"}, {"lpar", "("}, {"rpar", ")"}, {"ast", "*"}, {"plus", "+"},
    {"comma", ","}, {"period", "."}, {"sol", "/"}, {"colon", ":"}, {"semi", ";"}, {"LT", "<"},
    {"equals", "="}, {"GT", ">"}, {"quest", "?"}, {"commat", "@"}, {"lbrack", "["}, {"lsqb", "["},
    {"bsol", "\\"}, {"rbrack", "]"}, {"rsqb", "]"}, {"Hat", "^"}, {"lowbar", "_"}, {"grave", "`"},
    {"lbrace", "{"}, {"lcub", "{"}, {"vert", "|"}, {"verbar", "|"}, {"rbrace", "}"}, {"rcub", "}"},

    {"ZeroWidthSpace", "\u200b"}, {"NoBreak", "\u2060"}, {"hyphen", "‐"}, {"dash", "‐"},
    {"OpenCurlyQuote", "‘"}, {"CloseCurlyQuote", "’"}, {"rsquor", "’"},
    {"OpenCurlyDoubleQuote", "“"}, {"CloseCurlyDoubleQuote", "”"}, {"rdquor", "”"},
    {"COPY", "©"}, {"REG", "®"}, {"TRADE", "™"}, {"half", "½"},

    {"fjlig", "fj"}, {"imath", "ı"}, {"inodot", "ı"}, {"lstrok", "ł"}, {"Lstrok", "Ł"},
    {"dstrok", "đ"}, {"Dstrok", "Đ"}, {"hstrok", "ħ"}, {"Hstrok", "Ħ"},
    {"epsi", "ε"}, {"upsi", "υ"}, {"sigmav", "ς"},
    {0},
};

/* After a letter, as in "ccaron". Folding joins the letter and its accent. */
static const struct entity accents[] = {
    {"acute", "\u0301"}, {"circ", "\u0302"}, {"tilde", "\u0303"}, {"macr", "\u0304"},
    {"breve", "\u0306"}, {"dot", "\u0307"}, {"ring", "\u030a"}, {"dblac", "\u030b"},
    {"caron", "\u030c"}, {"cedil", "\u0327"}, {"ogon", "\u0328"},
    {0},
};

/* Before "cy", in either case. */
static const struct entity cyrillic[] = {
    {"a", "а"}, {"b", "б"}, {"v", "в"}, {"g", "г"}, {"d", "д"}, {"ie", "е"}, {"io", "ё"},
    {"zh", "ж"}, {"z", "з"}, {"i", "и"}, {"j", "й"}, {"k", "к"}, {"l", "л"}, {"m", "м"}, {"n", "н"},
    {"o", "о"}, {"p", "п"}, {"r", "р"}, {"s", "с"}, {"t", "т"}, {"u", "у"}, {"f", "ф"}, {"kh", "х"},
    {"ts", "ц"}, {"ch", "ч"}, {"sh", "ш"}, {"shch", "щ"}, {"hard", "ъ"}, {"y", "ы"}, {"soft", "ь"},
    {"e", "э"}, {"yu", "ю"}, {"ya", "я"}, {"dj", "ђ"}, {"gj", "ѓ"}, {"juk", "є"}, {"ds", "ѕ"},
    {"iuk", "і"}, {"yi", "ї"}, {"jser", "ј"}, {"lj", "љ"}, {"nj", "њ"}, {"tsh", "ћ"}, {"kj", "ќ"},
    {"ubr", "ў"}, {"dz", "џ"},
    {0},
};
/* clang-format on */

static bool find(const struct entity *names, const char *name, char *text_r)
{
    for (; names->name != NULL; names++) {
        if (*names->name == *name && strcmp(names->name, name) == 0) {
            memcpy(text_r, names->text, strlen(names->text) + 1);
            return true;
        }
    }
    return false;
}

static bool find_cyrillic(const char *name, char *text_r)
{
    char stem[sizeof("shch")] = {0};
    size_t length = strlen(name);

    if (!g_str_has_suffix(name, "cy") || length - 2 >= sizeof(stem))
        return false;
    for (size_t i = 0; i < length - 2; i++)
        stem[i] = g_ascii_tolower(name[i]);
    return find(cyrillic, stem, text_r);
}

/* Writes UTF-8 that folds to the same words as the entity's own characters do. */
static bool decode_html5_name(const char *name, char text_r[ENTITY_TEXT_SIZE])
{
    if (find(plain, name, text_r) || find_cyrillic(name, text_r))
        return true;
    text_r[0] = name[0];
    return name[0] != '\0' && find(accents, name + 1, text_r + 1);
}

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
    else if ((code = look_up(reading, name)) == 0 && decode_html5_name(name, text_r))
        return used;
    /* A name that is still unknown is some symbol's, and no word. */
    text_r[g_unichar_to_utf8(code <= ' ' || code == 0xa0 ? ' ' : code, text_r)] = '\0';
    return used;
}
