/* Envelope addresses, and the patterns that the configuration matches them with. */
#ifndef CONFIG_ADDRESS_H
#define CONFIG_ADDRESS_H

#include "config/key.h"

enum {
    ADDRESS_PART_LIMIT = 255
};

/* In lower case, without angle brackets, quotes or a final dot. */
struct address {
    char user[ADDRESS_PART_LIMIT + 1];
    char extension[ADDRESS_PART_LIMIT + 1]; /* with its "+"; cut at the limit */
    char domain[ADDRESS_PART_LIMIT + 1];    /* empty for a bare user name */
};

/* A closer match is greater. */
enum address_match {
    ADDRESS_NO_MATCH,
    ADDRESS_SAME_DOMAIN,
    ADDRESS_SAME_MAILBOX,
};

/* Fails when a part is too long. Allocates nothing, and neither does matching. */
bool address_parse(const char *text, struct address *address_r);

/* Whether all before the "@" is the same; whether all is. */
bool address_same_name(const struct address *a, const struct address *b);
bool address_equal(const struct address *a, const struct address *b);

/* Ignores the +extension. A pattern is "user@example.org", or a domain as "example.org" or
 * "@example.org". */
enum address_match address_match(const struct address *address, const char *pattern);
/* The closest match among the patterns. */
enum address_match address_match_list(const struct address *address,
                                      const struct string_list *patterns);

/* For key tables: an address or a domain; a whole address. */
key_check address_check_pattern;
key_check address_check_mailbox;

#endif
