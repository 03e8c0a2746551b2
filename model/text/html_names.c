/*
 * Encoders such as PHP's htmlentities() write these for all punctuation and for the letters of most
 * European languages. The rest of HTML5's two thousand names are symbols.
 */
#include "model/text/html_names.h"

#include <glib.h>
#include <string.h>

struct name {
    const char *name;
    const char *text;
};

/* clang-format off */
static const struct name plain[] = {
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
static const struct name accents[] = {
    {"acute", "\u0301"}, {"circ", "\u0302"}, {"tilde", "\u0303"}, {"macr", "\u0304"},
    {"breve", "\u0306"}, {"dot", "\u0307"}, {"ring", "\u030a"}, {"dblac", "\u030b"},
    {"caron", "\u030c"}, {"cedil", "\u0327"}, {"ogon", "\u0328"},
    {0},
};

/* Before "cy", in either case. */
static const struct name cyrillic[] = {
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

static bool find(const struct name *names, const char *name, char *text_r)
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

bool html_name_decode(const char *name, char text_r[ENTITY_TEXT_SIZE])
{
    if (find(plain, name, text_r) || find_cyrillic(name, text_r))
        return true;
    text_r[0] = name[0];
    return name[0] != '\0' && find(accents, name + 1, text_r + 1);
}
