#include "milter/envelope.h"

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

void envelope_add(struct envelope *envelope, char *const *arguments, const struct route *route)
{
    struct recipient *items = NULL;
    struct recipient *added;

    if (envelope->count < ENVELOPE_LIMIT)
        items = reallocarray(envelope->items, envelope->count + 1, sizeof(*items));
    if (items == NULL) {
        envelope->incomplete = true;
        return;
    }
    envelope->items = items;
    added = &items[envelope->count++];
    *added = (struct recipient){.route = route, .address = copy_address(arguments[0])};
    if (added->address == NULL || !copy_dsn(arguments, &added->dsn))
        envelope->incomplete = true;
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
static char *short_form(const struct envelope *envelope, const char *address)
{
    if (*address == '<')
        return NULL;
    for (size_t i = 0; i < envelope->count; i++) {
        if (!envelope->items[i].remove && same_name(address, envelope->items[i].address))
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
static void plan_move(struct envelope *envelope, struct recipient *moving)
{
    const char *target = moving->route->target;

    moving->remove = true;
    for (const struct recipient *earlier = envelope->items; earlier < moving; earlier++) {
        if (same_address(target, earlier->target))
            return;
    }
    moving->target = target;
    moving->target_dsn = moving->dsn;
    for (size_t i = 0; i < envelope->count; i++) {
        struct recipient *other = &envelope->items[i];

        if (same_address(target, other->address) && !is_moving(other)) {
            other->remove = true;
            moving->target_dsn = other->dsn;
        }
    }
}

unsigned envelope_plan(struct envelope *envelope)
{
    unsigned moved = 0;

    for (size_t i = 0; i < envelope->count && !envelope->incomplete; i++) {
        if (is_moving(&envelope->items[i])) {
            plan_move(envelope, &envelope->items[i]);
            moved++;
        }
    }
    for (size_t i = 0; i < envelope->count; i++) {
        if (envelope->items[i].remove)
            envelope->items[i].short_form = short_form(envelope, envelope->items[i].address);
    }
    return moved;
}

void envelope_clear(struct envelope *envelope)
{
    for (size_t i = 0; i < envelope->count; i++) {
        free(envelope->items[i].address);
        free(envelope->items[i].dsn);
        free(envelope->items[i].short_form);
    }
    free(envelope->items);
    *envelope = (struct envelope){0};
}
