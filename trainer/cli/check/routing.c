/* `milter.routes` against Postfix's tables: targets that do not exist, and aliases left out. */
#include <string.h>

#include "config/address.h"
#include "trainer/cli/check/check.h"

#define ORIGINAL "enable_original_recipient"

/* Postfix's address classes, each with the tables of its mailboxes. An alias domain has none. */
static const struct address_class {
    const char *domains;
    const char *mailboxes;
} classes[] = {
    {"mydestination", "local_recipient_maps"},
    {"virtual_alias_domains", NULL},
    {"virtual_mailbox_domains", "virtual_mailbox_maps"},
    {"relay_domains", "relay_recipient_maps"},
};

/* smtpd accepts whatever these rewrite. */
static const char *const rewriting_tables[] = {
    "virtual_alias_maps",
    "canonical_maps",
    "recipient_canonical_maps",
};

static bool lists_domain(const struct postconf *postconf, const char *parameter, const char *domain)
{
    g_auto(GStrv) items = postconf_split(postconf_value(postconf, NULL, parameter));

    for (char **item = items; *item != NULL; item++) {
        g_autofree char *text = NULL;

        if (**item == '/' && g_file_get_contents(*item, &text, NULL, NULL)) {
            if (postconf_has_word(text, domain))
                return true;
        } else if (strchr(*item, ':') != NULL) {
            text = postconf_look_up(postconf, *item, domain);
            if (text != NULL && *text != '\0')
                return true;
        } else if (g_ascii_strcasecmp(*item + (**item == '!'), domain) == 0) {
            return **item != '!';
        }
    }
    return false;
}

/* Tries the keys that Postfix tries: with and without an extension, and without either half. */
static bool has_address(const struct postconf *postconf, const char *parameter, const char *address)
{
    const char *at = strrchr(address, '@');
    const char *delimiters = postconf_value(postconf, NULL, "recipient_delimiter");
    g_autofree char *user = g_strndup(address, at - address);
    g_autofree char *stem = g_strndup(user, strcspn(user, delimiters));
    g_autofree char *plain = g_strconcat(stem, at, NULL);
    bool local = lists_domain(postconf, "mydestination", at + 1) ||
                 postconf_has_word(postconf_value(postconf, NULL, "myorigin"), at + 1);
    const char *keys[] = {address, plain, at, local ? user : NULL, stem, NULL};

    for (const char **key = keys; *key != NULL; key++) {
        g_autofree char *result =
            postconf_look_up(postconf, postconf_value(postconf, NULL, parameter), *key);

        if (result != NULL)
            return true;
    }
    return false;
}

static void check_target(const struct postconf *postconf, const char *target,
                         struct findings *findings)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rewriting_tables); i++) {
        if (has_address(postconf, rewriting_tables[i], target))
            return;
    }
    for (const struct address_class *kind = classes; kind < classes + G_N_ELEMENTS(classes);
         kind++) {
        if (!lists_domain(postconf, kind->domains, strrchr(target, '@') + 1))
            continue;
        if (kind->mailboxes != NULL && *postconf_value(postconf, NULL, kind->mailboxes) == '\0') {
            findings_note("%s is empty, so Postfix cannot tell whether %s exists", kind->mailboxes,
                          target);
        } else if (kind->mailboxes == NULL || !has_address(postconf, kind->mailboxes, target)) {
            findings_problem(findings, EX_NOUSER,
                             "Postfix knows no %s, so mail that is routed there would bounce",
                             target);
            findings_advice("correct it under \"routes:\", or make the mailbox or alias");
        }
        return;
    }
    findings_note("a route leads to %s, which is not in one of Postfix's domains", target);
}

/* Whether a key or value of a table stands for the address. A bare name is a local one. */
static bool names(const struct postconf *postconf, const char *text, const char *address)
{
    struct address written;
    struct address wanted;

    if (!address_parse(text, &written) || !address_parse(address, &wanted) ||
        strcmp(written.user, wanted.user) != 0)
        return false;
    if (written.domain[0] != '\0')
        return strcmp(written.domain, wanted.domain) == 0;
    return postconf_has_word(postconf_value(postconf, NULL, "myorigin"), wanted.domain) ||
           lists_domain(postconf, "mydestination", wanted.domain);
}

/* What a table's line makes an alias of the address, or NULL. It may map a whole domain. */
static char *alias_in(const struct postconf *postconf, const char *line, const char *address)
{
    g_auto(GStrv) words = postconf_split(line);
    const char *at = strrchr(address, '@');

    for (size_t i = 1; words[0] != NULL && words[i] != NULL; i++) {
        if (*words[0] == '@' && g_ascii_strcasecmp(words[i], at) == 0)
            return g_strdup_printf("%.*s%s", (int)(at - address), address, words[0]);
        if (*words[0] != '@' && names(postconf, words[i], address))
            return g_strconcat(words[0], strchr(words[0], '@') != NULL ? "" : at, NULL);
    }
    return NULL;
}

/* The lines of the alias tables that can be listed, which those in a database cannot. */
static char **list_aliases(const struct postconf *postconf)
{
    g_autofree char *both = postconf_join(postconf_value(postconf, NULL, "virtual_alias_maps"),
                                          postconf_value(postconf, NULL, "alias_maps"));
    g_auto(GStrv) tables = postconf_split(both);
    g_autoptr(GString) all = g_string_new(NULL);

    for (char **table = tables; *table != NULL; table++) {
        g_autofree char *lines = postconf_list_table(postconf, *table);

        g_string_append(all, lines != NULL ? lines : "");
    }
    return g_strsplit(all->str, "\n", -1);
}

/* Whether it has routes of its own, or is a target, whose mail is where it belongs. */
static bool is_in_routes(const struct postconf *postconf, const struct string_maps *routes,
                         const char *address)
{
    for (const struct named_map *route = routes->maps; route < routes->maps + routes->count;
         route++) {
        if (names(postconf, route->name, address))
            return true;
        for (size_t i = 0; i < route->map.count; i++) {
            if (names(postconf, route->map.pairs[i].value, address))
                return true;
        }
    }
    return false;
}

/* Milters see an address before Postfix expands it. Aliases of aliases count too. */
static void check_aliases(const struct postconf *postconf, const struct string_maps *routes,
                          const char *routed, char *const *lines)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(found, g_strdup(routed));
    for (size_t i = 0; i < found->len; i++) {
        for (char *const *line = lines; *line != NULL; line++) {
            g_autofree char *alias = alias_in(postconf, *line, found->pdata[i]);

            if (alias == NULL || is_in_routes(postconf, routes, alias) ||
                g_ptr_array_find_with_equal_func(found, alias, g_str_equal, NULL))
                continue;
            findings_note("%s is an alias of %s, but its mail is not routed", alias, routed);
            findings_advice("to route it, give it the same entry under \"routes:\"");
            g_ptr_array_add(found, g_steal_pointer(&alias));
        }
    }
}

void check_routing(struct postconf *postconf, const struct string_maps *routes,
                   struct findings *findings)
{
    if (routes->count == 0)
        return;
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) aliases = list_aliases(postconf);

    /* Postfix then keeps one entry for a mailbox that two aliases share. */
    if (postconf_has_word(postconf_value(postconf, NULL, ORIGINAL), "no")) {
        findings_problem(findings, EX_CONFIG,
                         "with " ORIGINAL " off, routes are ignored or can lose mail");
        postconf_advise(postconf, NULL, ORIGINAL, "yes");
    }
    for (const struct named_map *route = routes->maps; route < routes->maps + routes->count;
         route++) {
        for (size_t i = 0; i < route->map.count; i++) {
            if (g_hash_table_add(targets, (char *)route->map.pairs[i].value))
                check_target(postconf, route->map.pairs[i].value, findings);
        }
        check_aliases(postconf, routes, route->name, aliases);
    }
}
