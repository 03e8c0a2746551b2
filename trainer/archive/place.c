#include "trainer/archive/place.h"

#include <string.h>

#include "trainer/archive/gmail.h"

char *place_rules_category(const struct place_rules *rules, const char *name,
                           enum folder_role *role, char **reason_r)
{
    const char *finding = rules->non_topics != NULL && *role == ROLE_TOPIC
                              ? g_hash_table_lookup(rules->non_topics, name)
                              : NULL;
    char *category;

    if (finding != NULL)
        *role = ROLE_ASIDE;
    category = category_for_name(rules->settings, name, *role, reason_r);
    if (category == NULL && finding != NULL) {
        g_free(*reason_r);
        *reason_r = g_strdup(finding);
    }
    return category;
}

static void settle_category(struct place *place)
{
    const struct place_rules *rules = place->rules;
    enum folder_role role = place->role; /* a finding does not pass to the folders below */

    if (rules == NULL || place->name == NULL)
        return;
    if (place->given)
        place->category = category_for_name(rules->settings, place->name, role, &place->skipped);
    else if (rules->settings->header == NULL)
        place->category = place_rules_category(rules, place->name, &role, &place->skipped);
    else if (role == ROLE_DISCARD)
        place->skipped = g_strdup("not a topic");
    place->inbox = role == ROLE_INBOX && place->category == NULL;
    if (place->inbox && !rules->skips_inbox && !category_is_excluded(rules->settings, place->name))
        g_clear_pointer(&place->skipped, g_free);
}

void place_init(struct place *place, const struct place_rules *rules, const char *name)
{
    *place = (struct place){.rules = rules, .name = g_strdup(name), .given = name != NULL};
    if (g_strcmp0(name, "INBOX") == 0)
        place->role = ROLE_INBOX;
    if (rules != NULL && name == NULL) {
        place->branches = true;
        place->header = rules->settings->header;
    }
    settle_category(place);
}

static void inherit(const struct place *parent, struct place *place_r)
{
    *place_r = *parent;
    place_r->depth++;
    place_r->branches = place_r->inbox = false;
    place_r->name = g_strdup(parent->name);
    place_r->group = place_r->category = place_r->skipped = NULL;
}

/* `own` says that the child is a category of its own, rather than a part of its parent's. */
static void descend(struct place *place, const char *raw_name, const char *separator, bool own)
{
    g_autofree char *child = name_decode(raw_name);
    enum folder_role role = name_role(child);

    if (place->name == NULL || (own && place->role == ROLE_INBOX)) {
        g_free(place->name);
        place->name = g_steal_pointer(&child);
        place->role = role;
    } else if (own || role >= ROLE_ASIDE) {
        g_autofree char *parent = place->name;

        place->name = g_strconcat(parent, separator, child, NULL);
        if (role >= ROLE_ASIDE)
            place->role = MAX(place->role, role);
    }
}

static void enter_dotted(const struct place *parent, const char *name, struct place *place)
{
    g_auto(GStrv) levels = g_strsplit(name + 1, ".", -1);

    place->kind = PLACE_DOTTED;
    for (char **level = levels; *level != NULL; level++)
        descend(place, *level, ".", parent->branches);
}

/* Whether a plain folder is a mailbox of its own, as a mail program would show it. */
static bool is_own_category(const struct place *parent, const char *name, enum store_sign store)
{
    if (parent->branches)
        return true;
    if (parent->given)
        return false;
    if (parent->in_bundle)
        return name_is_mailbox(name);
    /* Dovecot's DIRNAME puts each mailbox's cur/ and new/ in a folder by themselves. */
    if (g_ascii_strcasecmp(name, "Maildir") == 0)
        return false;
    return store != SIGN_NONE || parent->role == ROLE_INBOX || name_is_mailbox(name);
}

static void enter_plain(const struct place *parent, const char *name, struct place *place)
{
    g_autofree char *stem = name_stem(name);
    bool own = is_own_category(parent, name, place->store);

    descend(place, stem, "/", own);
    place->branches = own && (place->store == SIGN_MBOXES || g_str_has_suffix(name, ".sbd"));
    if (parent->name == NULL)
        place->group = g_strdup(name);
    else if (parent->group != NULL)
        place->group = g_strconcat(parent->group, ".", name, NULL);
}

static bool may_have_subfolders(const struct place *place)
{
    return place->kind == PLACE_PLAIN || place->kind == PLACE_DOTTED;
}

static enum place_kind folder_kind(const struct place *parent, const char *name, bool in_maildir)
{
    if (!may_have_subfolders(parent) || name_is_index(name) ||
        (parent->in_bundle && strcmp(name, "Attachments") == 0))
        return PLACE_IGNORED;
    if (strcmp(name, "tmp") == 0)
        return PLACE_TMP;
    if (strcmp(name, "cur") == 0)
        return PLACE_CUR;
    if (strcmp(name, "new") == 0 && (in_maildir || parent->kind == PLACE_DOTTED))
        return PLACE_NEW;
    if (parent->kind == PLACE_DOTTED)
        return PLACE_IGNORED;
    return name[0] == '.' ? PLACE_DOTTED : PLACE_PLAIN;
}

void place_enter_folder(const struct place *parent, const char *name, enum store_sign sign,
                        struct place *place_r)
{
    inherit(parent, place_r);
    place_r->kind = folder_kind(parent, name, sign == SIGN_MAILDIR);
    /* Under Dovecot's LAYOUT=fs, a level that holds only other folders has no sign. */
    place_r->store = MAX(parent->store, sign);
    place_r->in_bundle |= name_is_mailbox(name);
    if (place_r->rules == NULL)
        return;
    if (place_r->kind == PLACE_DOTTED)
        enter_dotted(parent, name, place_r);
    else if (place_r->kind == PLACE_PLAIN)
        enter_plain(parent, name, place_r);
    else if (place_holds_maildir_messages(place_r) && place_r->name == NULL)
        descend(place_r, "INBOX", "", true);
    settle_category(place_r);
}

/* Whoever names spam.mbox wants that category, but nobody wants mail tagged "Inbox". */
static void name_after_file(struct place *place, const char *stem)
{
    place->name = name_decode(stem);
    if (name_role(place->name) == ROLE_INBOX)
        place->role = ROLE_INBOX;
}

void place_enter_mailbox(const struct place *parent, const char *name, enum mailbox_origin origin,
                         struct place *place_r)
{
    g_autofree char *stem = name_stem(name);

    inherit(parent, place_r);
    if (place_r->rules == NULL)
        return;
    if (origin == MAILBOX_FOUND) {
        descend(place_r, stem, "/", parent->branches);
    } else if (!parent->given) {
        g_clear_pointer(&place_r->name, g_free);
        if (place_r->header == NULL)
            place_r->header = GMAIL_LABELS;
        if (origin == MAILBOX_GIVEN)
            name_after_file(place_r, stem);
    }
    settle_category(place_r);
}

bool place_is_worth_listing(const struct place *place)
{
    /* Settings may name a category below a folder that is itself skipped. */
    return place->kind != PLACE_IGNORED && (place->skipped == NULL || place->kind == PLACE_PLAIN);
}

void place_clear(struct place *place)
{
    g_clear_pointer(&place->name, g_free);
    g_clear_pointer(&place->group, g_free);
    g_clear_pointer(&place->category, g_free);
    g_clear_pointer(&place->skipped, g_free);
}
