#include "milter/audience.h"

#include <pthread.h>
#include <string.h>

/* Debian's Postfix completes a bare user name with it. */
#define MAIL_NAME_FILE "/etc/mailname"

enum {
    SEEN_DOMAIN_LIMIT = 100 * 1000,
};

static char *mail_name;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *seen_domains; /* for which the MTA has taken mail as its own */

void audience_prepare(void)
{
    if (g_file_get_contents(MAIL_NAME_FILE, &mail_name, NULL, NULL))
        g_strstrip(mail_name);
    seen_domains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/*
 * Postfix's "relay" serves its own relay domains, but Sendmail's leads to the smart host. Only
 * Sendmail's version begins with a digit.
 */
static bool sends_away(const struct mta_macros *macros)
{
    return strstr(macros->mailer, "smtp") != NULL ||
           (strcmp(macros->mailer, "relay") == 0 && macros->version != NULL &&
            g_ascii_isdigit(macros->version[0]));
}

/* A mailer with a name of the operator's own may lead anywhere, and so proves nothing. */
static void note_domain(const struct mta_macros *macros, const char *domain)
{
    /* Postfix resolves a virtual alias domain to "error". */
    static const char *const inward[] = {"local", "virtual", "lmtp", "dovecot",
                                         "relay", "error",   NULL};

    pthread_mutex_lock(&lock);
    if (sends_away(macros))
        g_hash_table_remove(seen_domains, domain);
    else if (!g_hash_table_contains(seen_domains, domain) &&
             g_hash_table_size(seen_domains) < SEEN_DOMAIN_LIMIT &&
             g_strv_contains(inward, macros->mailer))
        g_hash_table_add(seen_domains, g_strdup(domain));
    pthread_mutex_unlock(&lock);
}

static bool has_routes(const struct milter_settings *settings, const char *domain)
{
    struct address routed;

    for (size_t i = 0; i < settings->routes.count; i++) {
        if (address_parse(settings->routes.maps[i].name, &routed) &&
            strcmp(routed.domain, domain) == 0)
            return true;
    }
    return false;
}

static bool is_host_or_parent(const char *host_name, const char *domain)
{
    for (const char *dot; host_name != NULL; host_name = dot != NULL ? dot + 1 : NULL) {
        if (g_ascii_strcasecmp(host_name, domain) == 0)
            return true;
        dot = strchr(host_name, '.');
    }
    return false;
}

/* Only Postfix can read the tables in such a list, and their braces may hold other domains. */
static bool names_domain(const char *list, const char *domain)
{
    int depth = 0;

    while (list != NULL && *list != '\0') {
        size_t length = strcspn(list, "{}, \t\r\n");

        if (depth == 0 && length == strlen(domain) &&
            g_ascii_strncasecmp(list, domain, length) == 0)
            return true;
        depth += (*list == '{') - (*list == '}');
        list += MAX(length, 1);
    }
    return false;
}

static bool is_our_domain(const struct milter_settings *settings, const struct mta_macros *macros,
                          const char *domain)
{
    bool seen;

    pthread_mutex_lock(&lock);
    seen = g_hash_table_contains(seen_domains, domain);
    pthread_mutex_unlock(&lock);
    return seen || *domain == '\0' || strcmp(domain, "localhost") == 0 ||
           (mail_name != NULL && g_ascii_strcasecmp(domain, mail_name) == 0) ||
           is_host_or_parent(macros->host_name, domain) ||
           names_domain(macros->own_domains, domain) || has_routes(settings, domain);
}

static bool is_listed(const struct milter_settings *settings, const struct address *address)
{
    return address != NULL &&
           address_match_list(address, &settings->recipients) != ADDRESS_NO_MATCH;
}

enum untagged audience_of_recipient(const struct milter_settings *settings,
                                    const struct mta_macros *macros, bool authenticated,
                                    const struct address *address)
{
    const enum untagged leaving = authenticated ? UNTAGGED_AUTHENTICATED : UNTAGGED_LEAVING;

    if (settings->recipients.count > 0)
        return is_listed(settings, address) ? UNTAGGED_NOT : UNTAGGED_UNLISTED_RECIPIENT;
    if (macros->mailer == NULL && macros->host_name == NULL)
        return authenticated ? leaving : UNTAGGED_NOT;
    if (macros->mailer != NULL && !authenticated && address != NULL)
        note_domain(macros, address->domain);
    if (macros->mailer != NULL && sends_away(macros))
        return leaving;
    /* A login's mail often leaves by a mailer of its own, whatever that is called. */
    if (macros->mailer != NULL && !authenticated)
        return UNTAGGED_NOT;
    return address != NULL && is_our_domain(settings, macros, address->domain) ? UNTAGGED_NOT
                                                                               : leaving;
}

enum untagged audience_of_target(const struct milter_settings *settings,
                                 const struct mta_macros *macros, const char *target)
{
    struct address address;

    if (!address_parse(target, &address))
        return UNTAGGED_LEAVING;
    if (settings->recipients.count == 0)
        return is_our_domain(settings, macros, address.domain) ? UNTAGGED_NOT : UNTAGGED_LEAVING;
    return is_listed(settings, &address) || has_routes(settings, address.domain)
               ? UNTAGGED_NOT
               : UNTAGGED_UNLISTED_RECIPIENT;
}
