/* Postfix's configuration, as postconf(1) and postmap(1) give it. Both heed $MAIL_CONFIG. */
#ifndef TRAINER_CLI_CHECK_POSTCONF_H
#define TRAINER_CLI_CHECK_POSTCONF_H

#include <glib.h>
#include <stdbool.h>

/* An entry of master.cf. */
struct service {
    char *name;
    char *type;
    char *command;
    bool chrooted;
    GString *fields; /* the entry after its name, with the options advised so far */
};

struct postconf {
    char *programs;      /* their folder */
    GPtrArray *services; /* of struct service */
    GHashTable *written;
    GHashTable *expanded;
    bool advised; /* a change has been printed, so Postfix is to be reloaded */
};

/* NULL if there is no Postfix here. */
struct postconf *postconf_read(void);
void postconf_free(struct postconf *postconf);

/* A parameter as the service sees it, or as main.cf has it if `service` is NULL. Never NULL. */
const char *postconf_value(const struct postconf *postconf, const struct service *service,
                           const char *name);
/* The same with its $names left in. */
const char *postconf_written(const struct postconf *postconf, const struct service *service,
                             const char *name);
bool postconf_overrides(const struct postconf *postconf, const struct service *service,
                        const char *name);
/* Whether main.cf writes the parameter in terms of the other. */
bool postconf_refers_to(const struct postconf *postconf, const char *name, const char *other);
/* Whether the list holds the word, in any letter case. */
bool postconf_has_word(const char *list, const char *word);
/* Negative, zero or positive as Postfix is older than that version, the same, or newer. */
int postconf_compare_version(const struct postconf *postconf, const char *version);

/* False for a NULL service. */
bool service_runs(const struct service *service, const char *command);
/* Whether it is an SMTP client that is set up as content filters ask. Only a table may name it. */
bool postconf_feeds_filter(const struct postconf *postconf, const struct service *service);
/* The service that NAME or NAME:NEXTHOP stands for, or NULL. */
struct service *postconf_service(const struct postconf *postconf, const char *transport);

/* The items of a list, where braces keep an item together. The caller g_strfreev()s them. */
char **postconf_split(const char *list);

/*
 * The first result for the key in a list of tables, for the caller to g_free(), or NULL. A table
 * that cannot be asked gives "", so that nothing is reported missing on a guess.
 */
char *postconf_look_up(const struct postconf *postconf, const char *tables, const char *key);
/* Lines of "KEY\tVALUE", or NULL if that kind of table cannot be listed. */
char *postconf_list_table(const struct postconf *postconf, const char *table);

/* Prints the command that sets a parameter for the service, or in main.cf if that is NULL. */
void postconf_advise(struct postconf *postconf, struct service *service, const char *name,
                     const char *value);
/* Prints the command that adds a copy of the service under another name, with more options. */
void postconf_advise_copy(struct postconf *postconf, const struct service *service,
                          const char *name, const char *options);
/* Two lists as one, for the caller to g_free(). */
char *postconf_join(const char *first, const char *second);

#endif
