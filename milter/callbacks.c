#include "milter/callbacks.h"

#include <stdlib.h>
#include <string.h>

#include "config/network.h"
#include "milter/edits.h"
#include "milter/log.h"

/*
 * A reply costs a round trip and a wake-up, which outweigh classifying an ordinary message. So the
 * MTA sends everything unanswered, in one burst, until the end of the message. That rules out
 * SMFIS_SKIP, but passing over a full message's last chunks is cheaper than answering each one.
 * The envelope is asked for even where the policy ignores it, so that a reload applies at once to
 * connections that are already open.
 */
#define UNANSWERED \
    (SMFIP_NR_CONN | SMFIP_NR_MAIL | SMFIP_NR_RCPT | SMFIP_NR_HDR | SMFIP_NR_EOH | SMFIP_NR_BODY)

#define ACTIONS                                                                          \
    (SMFIF_ADDHDRS | SMFIF_CHGHDRS | SMFIF_ADDRCPT | SMFIF_ADDRCPT_PAR | SMFIF_DELRCPT | \
     SMFIF_SETSYMLIST)

enum {
    /* libmilter hangs up on a longer packet, and Sendmail may pass on a header of any length. */
    PACKET_LIMIT = 1024 * 1024 - 1,
};

/* Callbacks move from thread to thread, so all state is here. */
struct connection {
    unsigned long unanswered;
    bool client_known;
    struct in6_addr client;
    struct transaction transaction;
};

static sfsistat on_negotiate(SMFICTX *context, unsigned long actions, unsigned long steps,
                             unsigned long reserved2, unsigned long reserved3,
                             unsigned long *actions_r, unsigned long *steps_r,
                             unsigned long *reserved2_r, unsigned long *reserved3_r)
{
    struct connection *connection = calloc(1, sizeof(*connection));

    (void)reserved2;
    (void)reserved3;
    *reserved2_r = *reserved3_r = 0;
    *actions_r = actions & ACTIONS;
    /* Without one, the first callback accepts the mail as it is. */
    if (connection == NULL)
        return SMFIS_CONTINUE;
    connection->unanswered = steps & UNANSWERED;
    *steps_r |= connection->unanswered;
    free(smfi_getpriv(context));
    smfi_setpriv(context, connection);
    /* The policy needs these, whatever macros the MTA is set to send. */
    if ((actions & SMFIF_SETSYMLIST) != 0) {
        smfi_setsymlist(context, SMFIM_CONNECT, "j v {own_domains} {enable_original_recipient}");
        smfi_setsymlist(context, SMFIM_ENVFROM, "i {auth_authen} {auth_type}");
        smfi_setsymlist(context, SMFIM_ENVRCPT, "{rcpt_mailer}");
    }
    return SMFIS_CONTINUE;
}

static sfsistat reply(const struct connection *connection, unsigned long stage)
{
    return (connection->unanswered & stage) != 0 ? SMFIS_NOREPLY : SMFIS_CONTINUE;
}

/* NULL if it is missing or empty. */
static const char *macro(SMFICTX *context, char *name)
{
    const char *value = smfi_getsymval(context, name);

    return value != NULL && *value != '\0' ? value : NULL;
}

/* `sender` is NULL if it is unknown. From sendmail(1) it comes without angle brackets. */
static void begin_message(SMFICTX *context, struct connection *connection, const char *sender)
{
    /* No macro of Postfix's own: `mailvane check` has it passed in milter_macro_defaults. */
    const char *keeps_recipients = macro(context, "{enable_original_recipient}");
    const struct origin origin = {
        .client = connection->client_known ? &connection->client : NULL,
        .authenticated =
            macro(context, "{auth_authen}") != NULL || macro(context, "{auth_type}") != NULL,
        .null_sender = sender != NULL && (*sender == '\0' || strcmp(sender, "<>") == 0),
        .forgets_recipients =
            keeps_recipients != NULL && g_ascii_strcasecmp(keeps_recipients, "no") == 0,
    };

    transaction_begin(&connection->transaction, &origin);
}

/* The connection, with a message under way whatever order the MTA's commands came in. */
static struct connection *in_message(SMFICTX *context)
{
    struct connection *connection = smfi_getpriv(context);

    if (connection != NULL && connection->transaction.config == NULL)
        begin_message(context, connection, NULL);
    return connection;
}

static sfsistat on_connect(SMFICTX *context, char *host, struct sockaddr *address)
{
    struct connection *connection = smfi_getpriv(context);

    (void)host;
    if (connection == NULL)
        return SMFIS_ACCEPT;
    connection->client_known = network_client(address, &connection->client);
    return reply(connection, SMFIP_NR_CONN);
}

static sfsistat on_sender(SMFICTX *context, char **arguments)
{
    struct connection *connection = smfi_getpriv(context);

    if (connection == NULL)
        return SMFIS_ACCEPT;
    begin_message(context, connection, arguments[0]);
    return reply(connection, SMFIP_NR_MAIL);
}

static sfsistat on_recipient(SMFICTX *context, char **arguments)
{
    struct connection *connection = in_message(context);
    const struct mta_macros macros = {
        .host_name = macro(context, "j"),
        .version = macro(context, "v"),
        .own_domains = macro(context, "{own_domains}"),
        .mailer = macro(context, "{rcpt_mailer}"),
    };

    if (connection == NULL)
        return SMFIS_ACCEPT;
    if (arguments[0] != NULL)
        transaction_recipient(&connection->transaction, arguments, &macros);
    return reply(connection, SMFIP_NR_RCPT);
}

/*
 * Only on TCP. Postfix leaves Nagle's algorithm on, so without this reply to carry the ACK for the
 * envelope, the first header would wait 40 ms for it.
 */
static sfsistat on_data(SMFICTX *context)
{
    (void)context;
    return SMFIS_CONTINUE;
}

static sfsistat on_header(SMFICTX *context, char *name, char *value)
{
    struct connection *connection = in_message(context);

    if (connection == NULL)
        return SMFIS_ACCEPT;
    transaction_header(&connection->transaction, name, value);
    return reply(connection, SMFIP_NR_HDR);
}

/* Without this stage, libmilter would never answer for a message that has no headers. */
static sfsistat on_end_of_headers(SMFICTX *context)
{
    struct connection *connection = smfi_getpriv(context);

    return connection != NULL ? reply(connection, SMFIP_NR_EOH) : SMFIS_ACCEPT;
}

static sfsistat on_body(SMFICTX *context, unsigned char *bytes, size_t length)
{
    struct connection *connection = in_message(context);

    if (connection == NULL)
        return SMFIS_ACCEPT;
    transaction_body(&connection->transaction, (const char *)bytes, length);
    return reply(connection, SMFIP_NR_BODY);
}

static sfsistat on_end_of_message(SMFICTX *context)
{
    struct connection *connection = in_message(context);
    sfsistat result;

    if (connection == NULL)
        return SMFIS_ACCEPT;
    result = edits_apply(context, &connection->transaction);
    transaction_end(&connection->transaction);
    return result;
}

static sfsistat on_abort(SMFICTX *context)
{
    struct connection *connection = smfi_getpriv(context);

    if (connection != NULL)
        transaction_end(&connection->transaction);
    return SMFIS_CONTINUE;
}

static sfsistat on_close(SMFICTX *context)
{
    on_abort(context);
    free(smfi_getpriv(context));
    smfi_setpriv(context, NULL);
    return SMFIS_CONTINUE;
}

bool callbacks_register(bool tcp, struct failure *failure)
{
    const struct smfiDesc filter = {
        .xxfi_name = PROGRAM_NAME,
        .xxfi_version = SMFI_VERSION,
        .xxfi_flags = ACTIONS,
        .xxfi_negotiate = on_negotiate,
        .xxfi_connect = on_connect,
        .xxfi_envfrom = on_sender,
        .xxfi_envrcpt = on_recipient,
        .xxfi_data = tcp ? on_data : NULL,
        .xxfi_header = on_header,
        .xxfi_eoh = on_end_of_headers,
        .xxfi_body = on_body,
        .xxfi_eom = on_end_of_message,
        .xxfi_abort = on_abort,
        .xxfi_close = on_close,
    };

    smfi_setmaxdatasize(PACKET_LIMIT);
    return smfi_register(filter) == MI_SUCCESS ||
           fail(failure, EX_SOFTWARE, "libmilter refused to register the filter");
}
