#include "config/key.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static bool refuse(const char *expected, const char *text, struct failure *failure)
{
    return fail(failure, EX_CONFIG, "expected %s, not \"%s\"", expected, text);
}

static int find_word(const char *const *words, const char *text)
{
    for (int i = 0; words[i] != NULL; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0)
            return i;
    }
    return -1;
}

/* Digits with at most one point. Returns what follows them and any spaces, or NULL. */
static const char *read_decimal(const char *text, double *number_r)
{
    size_t length = strspn(text, "0123456789.");
    char *end;

    *number_r = g_ascii_strtod(text, &end);
    if (length == 0 || end != text + length)
        return NULL;
    return end + strspn(end, " ");
}

/* Doubles hold whole numbers exactly up to 2^53, which is more than any setting needs. */
static uint64_t highest(const struct config_key *key)
{
    if (key->max != 0)
        return key->max;
    return key->size == sizeof(uint32_t) ? UINT32_MAX : UINT64_C(1) << 53;
}

static bool store_number(const struct config_key *key, double number, void *field)
{
    if (number < (double)key->min || number > (double)highest(key))
        return false;
    if (key->size == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)number;
    else
        *(uint64_t *)field = (uint64_t)number;
    return true;
}

static bool parse_bool(const char *text, bool *field, struct failure *failure)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int word = find_word(words, text);

    if (word < 0)
        return refuse("true or false", text, failure);
    *field = word % 2 == 1;
    return true;
}

static bool parse_integer(const struct config_key *key, const char *text, void *field,
                          struct failure *failure)
{
    guint64 number;

    if (g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &number, NULL) &&
        store_number(key, (double)number, field))
        return true;
    return fail(failure, EX_CONFIG,
                "expected a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", key->min,
                highest(key), text);
}

/* The bytes in a unit, or 0 if it is unknown. */
static double unit_bytes(const char *unit)
{
    static const char letters[] = "kmgt";
    static const char *const plain[] = {"", "b", "bytes", NULL};
    static const char *const endings[] = {"", "b", "ib", NULL};

    if (find_word(plain, unit) >= 0)
        return 1;
    const char *letter = strchr(letters, g_ascii_tolower(unit[0]));

    if (letter == NULL || find_word(endings, unit + 1) < 0)
        return 0;
    return (double)(UINT64_C(1024) << 10 * (letter - letters));
}

static bool parse_size(const struct config_key *key, const char *text, void *field,
                       struct failure *failure)
{
    double number;
    const char *unit = read_decimal(text, &number);
    double bytes = unit == NULL ? 0 : unit_bytes(unit);

    if (bytes == 0 || (bytes == 1 && strchr(text, '.') != NULL))
        return refuse("a size such as 65536, 64K or 1.5G", text, failure);
    if (store_number(key, number * bytes, field))
        return true;
    g_autofree char *low = g_format_size_full(key->min, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *high = g_format_size_full(highest(key), G_FORMAT_SIZE_IEC_UNITS);

    return fail(failure, EX_CONFIG, "expected a size from %s to %s, not \"%s\"", low, high, text);
}

static bool parse_share(const char *text, double *field, struct failure *failure)
{
    double number;
    const char *rest = read_decimal(text, &number);

    if (rest != NULL && strcmp(rest, "%") == 0) {
        /* Dividing by 100 would round 99.9% differently from 0.999. */
        g_autofree char *scaled = g_strdup_printf("%.*se-2", (int)strcspn(text, " %"), text);

        number = g_ascii_strtod(scaled, NULL);
        rest++;
    }
    if (rest == NULL || *rest != '\0' || number > 1)
        return refuse("a share from 0 to 1, such as 0.98 or 98%", text, failure);
    *field = number;
    return true;
}

static bool parse_mode(const char *text, uint32_t *field, struct failure *failure)
{
    const char *digits = g_str_has_prefix(text, "0o") ? text + 2 : text;
    guint64 mode;

    if (strlen(digits) < 3 || !g_ascii_string_to_unsigned(digits, 8, 0, 0777, &mode, NULL))
        return refuse("an octal mode such as 0660", text, failure);
    *field = (uint32_t)mode;
    return true;
}

static bool parse_choice(const struct config_key *key, const char *text, unsigned *field,
                         struct failure *failure)
{
    int choice = find_word(key->choices, text);

    if (choice < 0) {
        g_autofree char *choices = g_strjoinv(", ", (char **)key->choices);

        return fail(failure, EX_CONFIG, "expected one of %s, not \"%s\"", choices, text);
    }
    *field = (unsigned)choice;
    return true;
}

static bool parse_buffer(const struct config_key *key, const char *text, char *field,
                         struct failure *failure)
{
    if (strlen(text) >= key->size)
        return fail(failure, EX_CONFIG, "expected at most %zu bytes", key->size - 1);
    /* This zeroes the rest of the field, which may be stored in a model. */
    strncpy(field, text, key->size);
    return true;
}

bool config_key_parse(const struct config_key *key, const char *text, void *field,
                      struct failure *failure)
{
    switch (key->type) {
    case KEY_BOOL:
        return parse_bool(text, field, failure);
    case KEY_INTEGER:
        return parse_integer(key, text, field, failure);
    case KEY_SIZE:
        return parse_size(key, text, field, failure);
    case KEY_SHARE:
        return parse_share(text, field, failure);
    case KEY_MODE:
        return parse_mode(text, field, failure);
    case KEY_CHOICE:
        return parse_choice(key, text, field, failure);
    case KEY_BUFFER:
        return parse_buffer(key, text, field, failure);
    case KEY_CUSTOM:
        return key->parse(text, field, failure);
    default:
        g_assert_not_reached();
    }
}
