#include "config/routing.h"

#include <glib.h>
#include <string.h>

#define WHITE_SPACE " \t\r\n"

const struct named_map *routing_find(const struct string_maps *routes,
                                     const struct address *address)
{
    for (size_t i = 0; i < routes->count; i++) {
        if (address_match(address, routes->maps[i].name) == ADDRESS_SAME_MAILBOX)
            return &routes->maps[i];
    }
    return NULL;
}

static bool names_a_target(const struct string_map *targets, const char *value)
{
    char text[sizeof(struct address)];
    struct address named;
    struct address target;

    g_strlcpy(text, value, sizeof(text));
    if (!address_parse(g_strstrip(text), &named))
        return false;
    for (size_t i = 0; i < targets->count; i++) {
        if (address_parse(targets->pairs[i].value, &target) && address_equal(&named, &target))
            return true;
    }
    return false;
}

/* RFC 3834. Mail that is merely "auto-generated", such as a web form's, is no reply. */
static bool says_auto_replied(const char *value)
{
    static const char keyword[] = "auto-replied";

    value += strspn(value, WHITE_SPACE);
    while (*value == '(' && strchr(value, ')') != NULL) {
        value = strchr(value, ')') + 1;
        value += strspn(value, WHITE_SPACE);
    }
    return g_ascii_strncasecmp(value, keyword, strlen(keyword)) == 0;
}

void routing_note_header(const struct named_map *entry, const char *name, const char *value,
                         struct route_facts *facts)
{
    if (g_ascii_strcasecmp(name, "Auto-Submitted") == 0)
        facts->automatic |= says_auto_replied(value);
    /* To send it there again would make a loop, which the MTA ends with a bounce. */
    else if (g_ascii_strcasecmp(name, "Delivered-To") == 0 ||
             g_ascii_strcasecmp(name, "X-Original-To") == 0)
        facts->returning |= names_a_target(&entry->map, value);
}

/* The category as written, or failing that, in another letter case. */
static const char *find_target(const struct string_map *targets, const char *category)
{
    const char *target = NULL;

    for (size_t i = 0; category != NULL && i < targets->count; i++) {
        if (strcmp(targets->pairs[i].name, category) == 0)
            return targets->pairs[i].value;
        if (g_ascii_strcasecmp(targets->pairs[i].name, category) == 0)
            target = targets->pairs[i].value;
    }
    return target;
}

struct route routing_decide(const struct named_map *entry, const struct route_facts *facts)
{
    if (facts->automatic)
        return (struct route){.basis = ROUTE_AUTOMATIC};
    if (facts->returning)
        return (struct route){.basis = ROUTE_RETURNING};
    if (facts->thread != NULL)
        return (struct route){ROUTE_THREAD, facts->thread, find_target(&entry->map, facts->thread)};
    if (facts->verdict == NULL)
        return (struct route){.basis = ROUTE_NO_MODEL};
    return (struct route){ROUTE_VERDICT, facts->verdict, find_target(&entry->map, facts->verdict)};
}

const char *route_basis_name(enum route_basis basis)
{
    static const char *const names[] = {
        [ROUTE_AUTOMATIC] = "automatic", [ROUTE_RETURNING] = "returning", [ROUTE_THREAD] = "thread",
        [ROUTE_VERDICT] = "verdict",     [ROUTE_NO_MODEL] = "no-model",
    };

    return names[basis];
}
