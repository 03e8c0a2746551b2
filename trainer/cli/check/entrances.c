/* Whether all mail passes the milter. Any that does not keeps its sender's forged headers. */
#include <string.h>

#include "trainer/cli/check/postfix.h"

/* What a service that takes mail in does with it. */
enum entrance {
    ENTRANCE_NONE,
    ENTRANCE_PLAIN,
    ENTRANCE_TO_FILTER, /* content_filter */
    ENTRANCE_TO_PROXY,  /* smtpd_proxy_filter, before which milters see no headers */
    ENTRANCE_LOCAL,     /* only this host can reach it, so a filter may hand mail back there */
};

static void report_bypass(const struct postfix *postfix, const struct service *service,
                          const char *cause)
{
    g_autofree char *text = g_strdup_printf("forged headers get through %s/%s: %s", service->name,
                                            service->type, cause);

    if (postfix->listed)
        findings_problem(postfix->findings, EX_CONFIG, "%s", text);
    else
        findings_note("%s", text);
}

/* A rule is a line with those that continue it, or an item of an inline table. */
static char **rules_of(const char *table)
{
    const char *source = strchr(table, ':') != NULL ? strrchr(table, ':') + 1 : table;
    const char *brace = strchr(table, '{');
    g_autofree char *text = NULL;

    if (brace != NULL && !g_str_has_prefix(table, "static:")) {
        text = g_strndup(brace + 1, strlen(brace + 1) - g_str_has_suffix(brace, "}"));
        return postconf_split(text);
    }
    if (!g_file_get_contents(source, &text, NULL, NULL))
        text = g_strdup(table);
    return g_regex_split_simple("\\n(?=\\S)|^\\s*(?:#|if\\b|endif\\b).*", text,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* A client that one of these tables knows gets that rule's milters, and no others. */
static bool maps_keep_milter(const struct postfix *postfix, const struct service *service)
{
    g_auto(GStrv) tables =
        postconf_split(postconf_value(postfix->postconf, service, "smtpd_milter_maps"));

    for (char **table = tables; service_runs(service, "smtpd") && *table != NULL; table++) {
        g_auto(GStrv) rules = rules_of(*table);

        for (char **rule = rules; *rule != NULL; rule++) {
            if (*g_strstrip(*rule) != '\0' && !postfix_mentions_milter(postfix, *rule))
                return false;
        }
    }
    return true;
}

static bool turns_milters_off(const struct postfix *postfix, const struct service *service)
{
    return postconf_has_word(postconf_value(postfix->postconf, service, "receive_override_options"),
                             "no_milters");
}

static void advise_milters_on(const struct postfix *postfix, struct service *service)
{
    g_auto(GStrv) options =
        postconf_split(postconf_value(postfix->postconf, service, "receive_override_options"));
    g_autoptr(GString) kept = g_string_new(NULL);

    for (char **option = options; *option != NULL; option++) {
        if (g_ascii_strcasecmp(*option, "no_milters") != 0)
            g_string_append_printf(kept, "%s%s", kept->len > 0 ? "," : "", *option);
    }
    postconf_advise(postfix->postconf, service, "receive_override_options", kept->str);
}

/* The service whose own list of milters lacks ours, or NULL. main.cf's lists are tested apart. */
static struct service *own_list_lacks(const struct postfix *postfix, struct service *service,
                                      const char **parameter_r)
{
    const struct postconf *postconf = postfix->postconf;

    *parameter_r = service_runs(service, "smtpd") ? "smtpd_milters" : "non_smtpd_milters";
    if (!service_runs(service, "smtpd"))
        service =
            postconf_service(postconf, postconf_value(postconf, service, "cleanup_service_name"));
    if (service == NULL || !postconf_overrides(postconf, service, *parameter_r) ||
        postfix_mentions_milter(postfix, postconf_value(postconf, service, *parameter_r)))
        return NULL;
    return service;
}

static bool calls_milter(const struct postfix *postfix, struct service *service)
{
    const char *unused;

    return !turns_milters_off(postfix, service) && maps_keep_milter(postfix, service) &&
           own_list_lacks(postfix, service, &unused) == NULL;
}

static void report_bypasses(const struct postfix *postfix, struct service *service)
{
    const char *parameter;
    struct service *lacking = own_list_lacks(postfix, service, &parameter);

    if (turns_milters_off(postfix, service)) {
        report_bypass(postfix, service, "its receive_override_options has no_milters");
        advise_milters_on(postfix, service);
    }
    if (lacking != NULL) {
        report_bypass(postfix, service, "master.cf gives it milters of its own");
        postfix_advise_listing(postfix, lacking, parameter);
    }
    if (!maps_keep_milter(postfix, service)) {
        report_bypass(postfix, service, "smtpd_milter_maps can leave the milter out");
        findings_advice("give every rule there %s, also in place of DISABLE", postfix->item);
    }
}

static enum entrance entrance_of(const struct postconf *postconf, const struct service *service)
{
    if (!service_runs(service, "smtpd") && !service_runs(service, "pickup") &&
        !service_runs(service, "qmqpd"))
        return ENTRANCE_NONE;
    if (service_runs(service, "smtpd") &&
        *postconf_value(postconf, service, "smtpd_proxy_filter") != '\0')
        return ENTRANCE_TO_PROXY;
    if (*postconf_value(postconf, service, "content_filter") != '\0')
        return ENTRANCE_TO_FILTER;
    if (service_runs(service, "smtpd") &&
        (strcmp(service->type, "unix") == 0 ||
         g_regex_match_simple("^(\\[?127\\.|localhost:|\\[?::1\\]?:)", service->name, 0, 0)))
        return ENTRANCE_LOCAL;
    return ENTRANCE_PLAIN;
}

/* Filtered mail comes in twice, and need pass the milter only once. */
void postfix_check_entrances(const struct postfix *postfix)
{
    const GPtrArray *services = postfix->postconf->services;
    unsigned count[ENTRANCE_LOCAL + 1] = {0};
    bool after_filter = !postfix->trusts_this_host;

    for (size_t i = 0; i < services->len; i++) {
        enum entrance entrance = entrance_of(postfix->postconf, services->pdata[i]);

        count[entrance]++;
        count[ENTRANCE_TO_FILTER] += postconf_feeds_filter(postfix->postconf, services->pdata[i]);
        after_filter &= entrance != ENTRANCE_LOCAL || calls_milter(postfix, services->pdata[i]);
    }
    for (size_t i = 0; i < services->len; i++) {
        struct service *service = services->pdata[i];
        enum entrance entrance = entrance_of(postfix->postconf, service);
        bool before_filter = count[ENTRANCE_TO_FILTER] > 0 && count[ENTRANCE_TO_PROXY] == 0;

        if (entrance == ENTRANCE_TO_PROXY && count[ENTRANCE_LOCAL] == 0) {
            report_bypass(postfix, service, "smtpd_proxy_filter hides the message from milters");
            findings_advice("have the proxy hand mail back to an smtpd on 127.0.0.1 that has "
                            "-o smtpd_proxy_filter=");
        } else if (entrance == ENTRANCE_TO_PROXY && postfix->trusts_this_host) {
            report_bypass(postfix, service, "the milter trusts its smtpd_proxy_filter");
            findings_advice("take this host out of \"trusted_clients\" under \"milter:\"");
        } else if (entrance == ENTRANCE_PLAIN || (entrance == ENTRANCE_LOCAL && !before_filter) ||
                   (entrance == ENTRANCE_TO_FILTER &&
                    (count[ENTRANCE_LOCAL] == 0 || !after_filter))) {
            report_bypasses(postfix, service);
        }
    }
}
