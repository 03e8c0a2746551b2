#include "milter/routes.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct string_map *routes_find(const struct string_maps *routes,
                                     const struct address *address)
{
    for (size_t i = 0; i < routes->count; i++) {
        if (address_match(address, routes->maps[i].name) == ADDRESS_SAME_MAILBOX)
            return &routes->maps[i].map;
    }
    return NULL;
}

static const char *find_argument(char *const *arguments, const char *prefix)
{
    for (arguments++; *arguments != NULL; arguments++) {
        if (g_ascii_strncasecmp(*arguments, prefix, strlen(prefix)) == 0)
            return *arguments;
    }
    return "";
}

static bool copy_dsn(char *const *arguments, char **dsn_r)
{
    const char *notify = find_argument(arguments, "NOTIFY=");
    const char *original = find_argument(arguments, "ORCPT=");
    const char *space = *notify != '\0' && *original != '\0' ? " " : "";

    if ((*notify != '\0' || *original != '\0') &&
        asprintf(dsn_r, "%s%s%s", notify, space, original) < 0) {
        *dsn_r = NULL;
        return false;
    }
    return true;
}

/* Postfix queues <@relay:user@example.org> without its source route, and deletes it only so. */
static char *copy_address(const char *given)
{
    size_t bracket = *given == '<';
    const char *colon = given[bracket] == '@' ? strchr(given, ':') : NULL;
    char *copy = strdup(given);

    if (copy != NULL && colon != NULL)
        memcpy(copy + bracket, colon + 1, strlen(colon + 1) + 1);
    return copy;
}

void routes_add_recipient(struct recipient_list *list, char *const *arguments,
                          const struct string_map *route)
{
    struct recipient *items = NULL;
    struct recipient *added;

    if (list->count < ROUTE_RECIPIENT_LIMIT)
        items = reallocarray(list->items, list->count + 1, sizeof(*items));
    if (items == NULL) {
        list->incomplete = true;
        return;
    }
    list->items = items;
    added = &items[list->count++];
    *added = (struct recipient){.route = route, .address = copy_address(arguments[0])};
    if (added->address == NULL || (route != NULL && !copy_dsn(arguments, &added->dsn)))
        list->incomplete = true;
}

/* The category as written, or failing that, in another letter case. */
static const char *find_target(const struct string_map *route, const char *category)
{
    const char *target = NULL;

    for (size_t i = 0; route != NULL && i < route->count; i++) {
        if (strcmp(route->pairs[i].name, category) == 0)
            return route->pairs[i].value;
        if (g_ascii_strcasecmp(route->pairs[i].name, category) == 0)
            target = route->pairs[i].value;
    }
    return target;
}

/* Unlike address_match(), this tells +extensions apart, as a route may lead to one. */
static bool same_address(const char *a, const char *b)
{
    struct address one;
    struct address other;

    return a != NULL && b != NULL && address_parse(a, &one) && address_parse(b, &other) &&
           address_equal(&one, &other);
}

static bool same_name(const char *a, const char *b)
{
    struct address one;
    struct address other;

    return address_parse(a, &one) && address_parse(b, &other) && address_same_name(&one, &other);
}

/*
 * For `sendmail support`, Postfix shows us support@ its own domain, without angle brackets, but
 * deletes only what was typed. So the bare name goes too, unless it may stand for someone else.
 */
static char *short_form(const struct recipient_list *list, const char *address)
{
    if (*address == '<')
        return NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].remove && same_name(address, list->items[i].address))
            return NULL;
    }
    return strndup(address, strcspn(address, "@"));
}

void routes_plan(struct recipient_list *list, const char *category)
{
    struct recipient *items = list->items;

    if (list->incomplete)
        return;
    for (size_t i = 0; i < list->count; i++)
        items[i].target = find_target(items[i].route, category);
    for (size_t i = 0; i < list->count; i++) {
        if (items[i].target == NULL)
            continue;
        items[i].add_target = items[i].remove = true;
        for (size_t other = 0; other < list->count; other++) {
            if (same_address(items[i].target, items[other].address) ||
                (other < i && same_address(items[i].target, items[other].target)))
                items[i].add_target = false;
            if (same_address(items[i].address, items[other].target))
                items[i].remove = false;
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        if (items[i].remove)
            items[i].short_form = short_form(list, items[i].address);
    }
}

void routes_clear(struct recipient_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].address);
        free(list->items[i].dsn);
        free(list->items[i].short_form);
    }
    free(list->items);
    *list = (struct recipient_list){0};
}
