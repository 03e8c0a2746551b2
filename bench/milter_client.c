/*
 * A load client that talks to any milter as Postfix does: it honours the negotiated flags, and
 * writes nothing until it needs a reply. Message files are named on stdin, one a line, and sent in
 * rotation. It prints one JSON object; latency runs from a message's first byte to its last reply.
 *
 *     milter_client [OPTION]... unix:PATH|inet:PORT < FILES
 *
 *     -n COUNT  messages in all (default: each file once)
 *     -c COUNT  connections at a time (default 1)
 *     -k COUNT  messages per connection (default: no limit)
 *     -r COUNT  send message I to userN@example.test, N being I modulo COUNT (default 1)
 *     -x COUNT  before every COUNTth message, abort one, drop one and make a bare connection
 *     -p COUNT  pause for COUNT milliseconds before the end of each message
 *     -q COUNT  keep COUNT more sessions, which fall quiet again and again in the middle of a
 * packet -o FILE   write a line per message: I, then each added header's value, separated by tabs
 */
#include <arpa/inet.h>
#include <err.h>
#include <glib.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include <libmilter/mfapi.h>

#include "model/text/header.h"

enum {
    PROTOCOL_VERSION = 6,
    ALL_ACTIONS = 0x1ff,
    ALL_STEPS = 0x1fffff,
    PATIENCE_SECONDS = 60,
    QUIET_MILLISECONDS = 2000,
    SETTLE_MILLISECONDS = 50, /* for the milter to set an idle session aside */
};

struct mail {
    GPtrArray *headers; /* of GString: a name and a value, each terminated */
    GString *body;
};

static struct {
    const char *socket;
    GArray *mails;
    size_t messages, connections, per_connection, recipients, disturb_every, pause_ms, quiet;
    FILE *verdicts;
    atomic_size_t next, tagged, quiet_spells;
    double *latencies;
} run = {.connections = 1, .recipients = 1};

struct session {
    int fd;
    FILE *in;
    GString *out;
    GString *reply; /* its code, then its data */
    uint32_t steps;
};

static void put(struct session *session, char code, const void *data, size_t length)
{
    uint32_t size = htonl(length + 1);

    g_string_append_len(session->out, (const char *)&size, sizeof(size));
    g_string_append_c(session->out, code);
    g_string_append_len(session->out, data, length);
}

static void flush(struct session *session)
{
    if (session->out->len > 0 && send(session->fd, session->out->str, session->out->len,
                                      MSG_NOSIGNAL) != (ssize_t)session->out->len)
        err(1, "cannot write to the milter");
    g_string_truncate(session->out, 0);
}

static char receive(struct session *session)
{
    uint32_t size;

    flush(session);
    if (fread(&size, sizeof(size), 1, session->in) != 1 ||
        fread(g_string_set_size(session->reply, ntohl(size))->str, ntohl(size), 1, session->in) !=
            1)
        errx(1, "the milter hung up or fell silent");
    return session->reply->str[0];
}

/* Returns false if the milter asks to skip the rest of this stage. */
static bool stage(struct session *session, char code, const void *data, size_t length,
                  uint32_t declined, uint32_t unanswered)
{
    char reply;

    if ((session->steps & declined) != 0)
        return true;
    put(session, code, data, length);
    if ((session->steps & unanswered) != 0)
        return true;
    reply = receive(session);
    if (reply != SMFIR_CONTINUE && reply != SMFIR_SKIP)
        errx(1, "the milter answered '%c' to '%c'", reply, code);
    return reply == SMFIR_CONTINUE;
}

static int dial(void)
{
    const char *where = strchr(run.socket, ':') + 1;
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    const int on = 1;
    bool local = g_str_has_prefix(run.socket, "unix:");
    struct sockaddr_un path = {.sun_family = AF_UNIX};
    struct sockaddr_in port = {.sin_family = AF_INET,
                               .sin_port = htons(strtoul(where, NULL, 10)),
                               .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(local ? AF_UNIX : AF_INET, SOCK_STREAM, 0);

    g_strlcpy(path.sun_path, where, sizeof(path.sun_path));
    if (fd < 0 || (local ? connect(fd, (struct sockaddr *)&path, sizeof(path))
                         : connect(fd, (struct sockaddr *)&port, sizeof(port))) != 0)
        err(1, "cannot connect to %s", run.socket);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    if (!local)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    return fd;
}

static struct session session_open(void)
{
    static const char client[] = "client.test\0"
                                 "4\4\0"
                                 "192.0.2.1"; /* name, family, port, address */
    const uint32_t offer[] = {htonl(PROTOCOL_VERSION), htonl(ALL_ACTIONS), htonl(ALL_STEPS)};
    struct session session = {.fd = dial(), .out = g_string_new(""), .reply = g_string_new("")};

    session.in = fdopen(session.fd, "r");
    put(&session, SMFIC_OPTNEG, offer, sizeof(offer));
    if (receive(&session) != SMFIC_OPTNEG || session.reply->len <= sizeof(offer))
        errx(1, "the milter did not negotiate");
    memcpy(&session.steps, session.reply->str + 1 + 2 * sizeof(uint32_t), sizeof(uint32_t));
    session.steps = ntohl(session.steps);
    stage(&session, SMFIC_CONNECT, client, sizeof(client), SMFIP_NOCONNECT, SMFIP_NR_CONN);
    stage(&session, SMFIC_HELO, client, strlen(client) + 1, SMFIP_NOHELO, SMFIP_NR_HELO);
    return session;
}

static void session_close(struct session *session)
{
    flush(session);
    fclose(session->in);
    g_string_free(session->out, TRUE);
    g_string_free(session->reply, TRUE);
}

/* Sends all of message `number` but its end. */
static void send_content(struct session *session, size_t number)
{
    static const char sender[] = "<sender@outside.test>";
    const struct mail *mail = &g_array_index(run.mails, struct mail, number % run.mails->len);
    char text[64];
    int length = snprintf(text, sizeof(text), "%ci%c%010zX", SMFIC_MAIL, '\0', number);

    put(session, SMFIC_MACRO, text, length + 1);
    stage(session, SMFIC_MAIL, sender, sizeof(sender), SMFIP_NOMAIL, SMFIP_NR_MAIL);
    length = snprintf(text, sizeof(text), "<user%zu@example.test>", number % run.recipients);
    stage(session, SMFIC_RCPT, text, length + 1, SMFIP_NORCPT, SMFIP_NR_RCPT);
    stage(session, SMFIC_DATA, "", 0, SMFIP_NODATA, SMFIP_NR_DATA);
    for (guint i = 0; i < mail->headers->len; i++) {
        const GString *header = mail->headers->pdata[i];

        stage(session, SMFIC_HEADER, header->str, header->len, SMFIP_NOHDRS, SMFIP_NR_HDR);
    }
    stage(session, SMFIC_EOH, "", 0, SMFIP_NOEOH, SMFIP_NR_EOH);
    for (size_t at = 0; at < mail->body->len; at += MILTER_CHUNK_SIZE) {
        if (!stage(session, SMFIC_BODY, mail->body->str + at,
                   MIN(mail->body->len - at, MILTER_CHUNK_SIZE), SMFIP_NOBODY, SMFIP_NR_BODY))
            break;
    }
}

static void send_message(struct session *session, size_t number)
{
    g_autoptr(GString) line = g_string_new("");
    gint64 start = g_get_monotonic_time();
    char reply;

    send_content(session, number);
    if (run.pause_ms > 0) {
        flush(session);
        g_usleep(run.pause_ms * 1000);
    }
    put(session, SMFIC_BODYEOB, "", 0);
    while ((reply = receive(session)) != SMFIR_CONTINUE && reply != SMFIR_ACCEPT) {
        /* An inserted header has its place in front of its name. */
        const char *name = session->reply->str + 1 + (reply == SMFIR_INSHEADER ? 4 : 0);

        if (reply == SMFIR_ADDHEADER || reply == SMFIR_INSHEADER)
            g_string_append(g_string_append_c(line, '\t'), name + strlen(name) + 1);
        else if (reply != SMFIR_CHGHEADER && reply != SMFIR_PROGRESS)
            errx(1, "the milter answered '%c' to message %zu", reply, number);
    }
    run.latencies[number] = g_get_monotonic_time() - start;
    run.tagged += line->len > 0;
    if (run.verdicts != NULL) {
        g_string_replace(line, "\n", "", 0);
        fprintf(run.verdicts, "%zu%s\n", number, line->str);
    }
}

/* Leaves another message's words wherever a careless milter would keep them. */
static void disturb(struct session *session, size_t number)
{
    struct session dropped = session_open();
    size_t other = number + run.mails->len / 2;

    send_content(&dropped, other);
    if (number % 2 == 0) /* leaves the milter with a reply that nobody takes */
        put(&dropped, SMFIC_BODYEOB, "", 0);
    session_close(&dropped);
    close(dial());
    send_content(session, other);
    put(session, SMFIC_ABORT, "", 0);
}

static void *run_connections(void *unused)
{
    size_t number;

    while ((number = run.next++) < run.messages) {
        struct session session = session_open();
        size_t sent = 0;

        do {
            if (run.disturb_every > 0 && number % run.disturb_every == 0)
                disturb(&session, number);
            send_message(&session, number);
        } while (++sent != run.per_connection && (number = run.next++) < run.messages);
        put(&session, SMFIC_QUIT, "", 0);
        session_close(&session);
    }
    return unused;
}

/* As Postfix does when its buffer fills, and its client then sends nothing more for a while. */
static void *run_quiet_sessions(void *data)
{
    static const char sender[] = "<quiet@outside.test>";
    const size_t first_part = sizeof(sender) / 2;
    struct session *sessions = data;

    while (run.next < run.messages) {
        g_usleep(SETTLE_MILLISECONDS * 1000UL);
        for (size_t i = 0; i < run.quiet; i++) {
            put(&sessions[i], SMFIC_MAIL, sender, sizeof(sender));
            g_string_truncate(sessions[i].out, sessions[i].out->len - sizeof(sender) + first_part);
            flush(&sessions[i]);
        }
        run.quiet_spells++;
        g_usleep(QUIET_MILLISECONDS * 1000UL);
        for (size_t i = 0; i < run.quiet; i++) {
            g_string_append_len(sessions[i].out, sender + first_part, sizeof(sender) - first_part);
            if ((sessions[i].steps & (SMFIP_NR_MAIL | SMFIP_NOMAIL)) == 0)
                receive(&sessions[i]);
            put(&sessions[i], SMFIC_ABORT, "", 0);
            flush(&sessions[i]);
        }
    }
    for (size_t i = 0; i < run.quiet; i++)
        session_close(&sessions[i]);
    g_free(sessions);
    return NULL;
}

static GThread *start_quiet_sessions(void)
{
    struct session *sessions = g_new(struct session, run.quiet);

    for (size_t i = 0; i < run.quiet; i++)
        sessions[i] = session_open();
    return g_thread_new("quiet", run_quiet_sessions, sessions);
}

/* Appends text whose line ends are LF or CRLF, with `newline` for each. */
static void append_lines(GString *out, const char *text, const char *end, const char *newline)
{
    for (; text < end; text++) {
        if (*text == '\n')
            g_string_append(out, newline);
        else if (*text != '\r' || text + 1 == end || text[1] != '\n')
            g_string_append_c(out, *text);
    }
}

static GString *pack_header(const struct header_field *field)
{
    GString *packet = g_string_append_c(g_string_new_len(field->start, field->name_length), '\0');
    const char *value = field->value + (field->value_length > 0 && field->value[0] == ' ');

    append_lines(packet, value, field->value + strnlen(field->value, field->value_length), "\n");
    if (packet->str[packet->len - 1] == '\n')
        g_string_truncate(packet, packet->len - 1);
    return g_string_append_c(packet, '\0');
}

static struct mail read_mail(const char *path)
{
    struct mail mail = {.headers = g_ptr_array_new(), .body = g_string_new("")};
    g_autofree char *bytes = NULL;
    struct header_field field;
    const char *cursor;
    gsize length;

    if (!g_file_get_contents(path, &bytes, &length, NULL))
        errx(1, "cannot read %s", path);
    cursor = header_block_start(bytes, bytes + length);
    while (header_field_next(&cursor, bytes + length, &field))
        g_ptr_array_add(mail.headers, pack_header(&field));
    if (g_str_has_prefix(cursor, "\n") || g_str_has_prefix(cursor, "\r\n"))
        cursor = strchr(cursor, '\n') + 1;
    append_lines(mail.body, cursor, bytes + length, "\r\n");
    return mail;
}

static GArray *read_mails(void)
{
    GArray *mails = g_array_new(FALSE, FALSE, sizeof(struct mail));
    char path[PATH_MAX];

    while (fgets(path, sizeof(path), stdin) != NULL) {
        struct mail mail = read_mail(g_strchomp(path));

        g_array_append_val(mails, mail);
    }
    if (mails->len == 0)
        errx(1, "no message files were named on stdin");
    return mails;
}

static void read_input(int argc, char **argv)
{
    static const char letters[] = "nckrxpq";
    size_t *counts[] = {&run.messages,      &run.connections, &run.per_connection, &run.recipients,
                        &run.disturb_every, &run.pause_ms,    &run.quiet};
    int option;

    while ((option = getopt(argc, argv, "n:c:k:r:x:p:q:o:")) != -1) {
        if (option == '?')
            exit(1);
        if (option != 'o')
            *counts[strchr(letters, option) - letters] = strtoul(optarg, NULL, 10);
        else if ((run.verdicts = fopen(optarg, "w")) == NULL)
            err(1, "%s", optarg);
    }
    if (optind + 1 != argc || strchr(argv[optind], ':') == NULL || run.connections == 0 ||
        run.recipients == 0)
        errx(1, "usage: milter_client [-nckrxpq COUNT] [-o FILE] unix:PATH|inet:PORT < FILES");
    run.socket = argv[optind];
    run.mails = read_mails();
    if (run.messages == 0)
        run.messages = run.mails->len;
}

static int compare_latencies(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile_ms(double share)
{
    return run.latencies[(size_t)(share * (run.messages - 1))] / 1e3;
}

int main(int argc, char **argv)
{
    g_autofree pthread_t *threads = NULL;
    GThread *quiet = NULL;
    gint64 start;

    read_input(argc, argv);
    if (run.quiet > 0)
        quiet = start_quiet_sessions();
    run.latencies = g_new(double, run.messages);
    threads = g_new(pthread_t, run.connections);
    start = g_get_monotonic_time();
    for (size_t i = 0; i < run.connections; i++) {
        if (pthread_create(&threads[i], NULL, run_connections, NULL) != 0)
            errx(1, "cannot start a thread");
    }
    for (size_t i = 0; i < run.connections; i++)
        pthread_join(threads[i], NULL);
    printf("{\"messages\": %zu, \"tagged\": %zu, \"seconds\": %.3f, ", run.messages,
           (size_t)run.tagged, (g_get_monotonic_time() - start) / 1e6);
    if (quiet != NULL)
        g_thread_join(quiet);
    printf("\"quiet_spells\": %zu, ", (size_t)run.quiet_spells);
    qsort(run.latencies, run.messages, sizeof(double), compare_latencies);
    printf("\"p50_ms\": %.3f, \"p90_ms\": %.3f, \"p99_ms\": %.3f, \"max_ms\": %.3f}\n",
           percentile_ms(0.5), percentile_ms(0.9), percentile_ms(0.99), percentile_ms(1));
    if (run.verdicts != NULL && fclose(run.verdicts) != 0)
        err(1, "cannot write the verdicts");
    return 0;
}
