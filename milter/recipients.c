#include "milter/recipients.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void recipients_add(struct recipients *list, char *const *arguments, const struct route *route)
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
    if (added->address == NULL || !copy_dsn(arguments, &added->dsn))
        list->incomplete = true;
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
static char *short_form(const struct recipients *list, const char *address)
{
    if (*address == '<')
        return NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].remove && same_name(address, list->items[i].address))
            return NULL;
    }
    return strndup(address, strcspn(address, "@"));
}

static bool is_moving(const struct recipient *recipient)
{
    return recipient->route != NULL && recipient->route->target != NULL &&
           !same_address(recipient->route->target, recipient->address);
}

/*
 * A target that is a recipient already is removed and added again. It cannot be relied on as it is,
 * since a later milter may have refused it without our being told.
 */
static void plan_move(struct recipients *list, struct recipient *moving)
{
    const char *target = moving->route->target;

    moving->remove = true;
    for (const struct recipient *earlier = list->items; earlier < moving; earlier++) {
        if (same_address(target, earlier->target))
            return;
    }
    moving->target = target;
    moving->target_dsn = moving->dsn;
    for (size_t i = 0; i < list->count; i++) {
        struct recipient *other = &list->items[i];

        if (same_address(target, other->address) && !is_moving(other)) {
            other->remove = true;
            moving->target_dsn = other->dsn;
        }
    }
}

unsigned recipients_plan(struct recipients *list)
{
    unsigned moved = 0;

    for (size_t i = 0; i < list->count && !list->incomplete; i++) {
        if (is_moving(&list->items[i])) {
            plan_move(list, &list->items[i]);
            moved++;
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].remove)
            list->items[i].short_form = short_form(list, list->items[i].address);
    }
    return moved;
}

void recipients_clear(struct recipients *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].address);
        free(list->items[i].dsn);
        free(list->items[i].short_form);
    }
    free(list->items);
    *list = (struct recipients){0};
}
