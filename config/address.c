#include "config/address.h"

#include <glib.h>
#include <string.h>

enum {
    UTF8_CHARACTER_LIMIT = 6
};

/* Copies [start, end) in lower case and without quoting. False if only its start fits. */
static bool copy_part(const char *start, const char *end, char part_r[ADDRESS_PART_LIMIT + 1])
{
    bool is_utf8 = g_utf8_validate_len(start, (size_t)(end - start), NULL);
    size_t length = 0;

    *part_r = '\0';
    for (const char *c = start; c < end; c = is_utf8 ? g_utf8_next_char(c) : c + 1) {
        char lower[UTF8_CHARACTER_LIMIT] = {g_ascii_tolower(*c)};
        size_t width = 1;

        if (*c == '"' || *c == '\\')
            continue;
        if (is_utf8 && (unsigned char)*c >= 0x80)
            width = (size_t)g_unichar_to_utf8(g_unichar_tolower(g_utf8_get_char(c)), lower);
        if (length + width > ADDRESS_PART_LIMIT)
            return false;
        memcpy(part_r + length, lower, width);
        length += width;
        part_r[length] = '\0';
    }
    return true;
}

static const char *without_final_dot(const char *start, const char *end)
{
    return end > start && end[-1] == '.' ? end - 1 : end;
}

bool address_parse(const char *text, struct address *address_r)
{
    const char *end = text + strlen(text);

    if (text[0] == '<' && end[-1] == '>') {
        text++;
        end--;
    }
    /* A source route, as in @relay:user@example.org. */
    if (text[0] == '@' && strchr(text, ':') != NULL)
        text = strchr(text, ':') + 1;
    const char *at = memrchr(text, '@', (size_t)(end - text));
    const char *user_end = at != NULL ? at : end;
    const char *domain = at != NULL ? at + 1 : end;
    const char *plus =
        user_end > text ? memchr(text + 1, '+', (size_t)(user_end - text - 1)) : NULL;

    copy_part(plus != NULL ? plus : user_end, user_end, address_r->extension);
    return copy_part(text, plus != NULL ? plus : user_end, address_r->user) &&
           copy_part(domain, without_final_dot(domain, end), address_r->domain);
}

bool address_same_name(const struct address *a, const struct address *b)
{
    return strcmp(a->user, b->user) == 0 && strcmp(a->extension, b->extension) == 0;
}

bool address_equal(const struct address *a, const struct address *b)
{
    return address_same_name(a, b) && strcmp(a->domain, b->domain) == 0;
}

/* A domain comes back with no user. */
static bool parse_pattern(const char *pattern, struct address *address_r)
{
    if (strchr(pattern, '@') != NULL)
        return address_parse(pattern, address_r);
    address_r->user[0] = '\0';
    return copy_part(pattern, without_final_dot(pattern, pattern + strlen(pattern)),
                     address_r->domain);
}

enum address_match address_match(const struct address *address, const char *pattern)
{
    struct address wanted;

    if (!parse_pattern(pattern, &wanted) || strcmp(wanted.domain, address->domain) != 0)
        return ADDRESS_NO_MATCH;
    if (wanted.user[0] == '\0')
        return ADDRESS_SAME_DOMAIN;
    return strcmp(wanted.user, address->user) == 0 ? ADDRESS_SAME_MAILBOX : ADDRESS_NO_MATCH;
}

enum address_match address_match_list(const struct address *address,
                                      const struct string_list *patterns)
{
    enum address_match closest = ADDRESS_NO_MATCH;

    for (size_t i = 0; i < patterns->count && closest != ADDRESS_SAME_MAILBOX; i++) {
        enum address_match match = address_match(address, patterns->items[i]);

        closest = MAX(closest, match);
    }
    return closest;
}

static bool is_well_formed(const char *text, struct address *address_r)
{
    return strpbrk(text, " ,;:<>*") == NULL && strchr(text, '@') == strrchr(text, '@') &&
           parse_pattern(text, address_r) && address_r->domain[0] != '\0' &&
           address_r->domain[0] != '.';
}

bool address_check_pattern(const char *text, struct failure *failure)
{
    struct address address;

    return is_well_formed(text, &address) ||
           fail(failure, EX_CONFIG, "expected user@example.org or example.org, not \"%s\"", text);
}

bool address_check_mailbox(const char *text, struct failure *failure)
{
    struct address address;

    return (is_well_formed(text, &address) && address.user[0] != '\0') ||
           fail(failure, EX_CONFIG, "expected an address such as user@example.org, not \"%s\"",
                text);
}
