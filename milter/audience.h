/* Who may see the headers: the listed recipients, or else those whose mail is not leaving. */
#ifndef MILTER_AUDIENCE_H
#define MILTER_AUDIENCE_H

#include "config/address.h"
#include "config/milter_settings.h"
#include "milter/metrics.h"

/* The MTA's macros. Each is NULL where it does not give that one. */
struct mta_macros {
    const char *host_name;   /* j */
    const char *version;     /* v */
    const char *own_domains; /* Postfix's lists, which `mailvane check` has it pass */
    const char *mailer;      /* {rcpt_mailer}: Postfix has none for mail from sendmail(1) */
};

/* Before any thread uses the rest. Reads the host's mail name. */
void audience_prepare(void);

/* Why a recipient may not see the headers, if so. `address` is NULL if it is malformed. */
enum untagged audience_of_recipient(const struct milter_settings *settings,
                                    const struct mta_macros *macros, bool authenticated,
                                    const struct address *address);

/* The same for the address that a route leads to, of which the MTA says nothing. */
enum untagged audience_of_target(const struct milter_settings *settings,
                                 const struct mta_macros *macros, const char *target);

#endif
