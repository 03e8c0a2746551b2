/* What the milter would do with a message, recipient by recipient. Nothing is sent or remembered.
 */
#include <errno.h>
#include <fcntl.h>
#include <gmime/gmime.h>
#include <string.h>
#include <unistd.h>

#include "config/route_record.h"
#include "config/routing.h"
#include "model/score/classifier.h"
#include "trainer/archive/archive.h"
#include "trainer/archive/saved.h"
#include "trainer/cli/check/check.h"
#include "trainer/cli/tally_output.h"

#define PACKAGED_STATE "/var/lib/mailvane-milter"

struct trial {
    const struct config *config;
    struct string_list given; /* the recipients; if there are none, each message's To and Cc */
    GString *message;
    struct classifier *classifier;
    const GArray *memory; /* of struct route_record */
};

/* The message as one recipient's model and routes see it. */
struct reading {
    const struct named_map *routes; /* or NULL */
    struct route_facts facts;
    struct model *model; /* or NULL */
    struct message *reader;
};

/* The milter's user owns the file, so it may be anything. */
static GArray *read_memory(const struct config *config)
{
    bool packaged = g_strcmp0(config->path, config_installed_path()) == 0 &&
                    g_file_test(PACKAGED_STATE, G_FILE_TEST_IS_DIR);
    g_autofree char *path = route_file_path(config, packaged ? PACKAGED_STATE : NULL);
    GArray *memory = g_array_new(FALSE, FALSE, sizeof(struct route_record));
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0) {
        if (errno != ENOENT && config->milter.routes.count > 0)
            findings_note("replies may take another route than is shown, as %s cannot be read: %s",
                          path, g_strerror(errno));
        return memory;
    }
    g_array_set_size(memory, ROUTE_MEMORY_KEYS);
    ssize_t length = pread(fd, memory->data, ROUTE_MEMORY_KEYS * sizeof(struct route_record),
                           strlen(ROUTE_FILE_SIGNATURE));

    close(fd);
    return g_array_set_size(memory, MAX(length, 0) / sizeof(struct route_record));
}

static bool recall(const void *memory, uint64_t key, uint64_t *value_r)
{
    const GArray *records = memory;

    for (size_t i = 0; i < records->len; i++) {
        const struct route_record *record = &g_array_index(records, struct route_record, i);

        if (record->key == key && route_record_is_fresh(record)) {
            *value_r = record->value;
            return true;
        }
    }
    return false;
}

static struct message *read_message(const struct trial *trial, const struct text_settings *settings,
                                    message_observer *observer, void *context)
{
    struct message *reader = message_new(settings);

    if (reader == NULL)
        g_error("out of memory");
    message_observe(reader, observer, context);
    saved_feed_front(reader, trial->message->str, trial->message->len);
    return reader;
}

static void add_addresses(GPtrArray *recipients, InternetAddressList *list)
{
    for (int i = 0; list != NULL && i < internet_address_list_length(list); i++) {
        InternetAddress *item = internet_address_list_get_address(list, i);

        if (INTERNET_ADDRESS_IS_GROUP(item))
            add_addresses(recipients, ((InternetAddressGroup *)item)->members);
        else
            g_ptr_array_add(recipients, g_strdup(((InternetAddressMailbox *)item)->addr));
    }
}

static void note_recipients(void *recipients, const char *name, const char *value)
{
    if (g_ascii_strcasecmp(name, "To") != 0 && g_ascii_strcasecmp(name, "Cc") != 0)
        return;
    InternetAddressList *list = internet_address_list_parse(NULL, value);

    add_addresses(recipients, list);
    g_clear_object(&list);
}

static GPtrArray *recipients_of(const struct trial *trial)
{
    GPtrArray *recipients = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < trial->given.count; i++)
        g_ptr_array_add(recipients, g_strdup(trial->given.items[i]));
    if (recipients->len == 0) {
        struct message *reader =
            read_message(trial, &trial->config->text, note_recipients, recipients);

        message_finish(reader);
        message_free(&reader);
    }
    return recipients;
}

static void note_route_facts(void *context, const char *name, const char *value)
{
    struct reading *reading = context;

    /* Delivery writes the envelope's sender there. */
    if (g_ascii_strcasecmp(name, "Return-Path") == 0)
        reading->facts.automatic |= strcmp(value, "<>") == 0;
    if (reading->routes != NULL)
        routing_note_header(reading->routes, name, value, &reading->facts);
}

static void open_model(const struct config *config, const char *recipient, struct reading *reading,
                       struct verdict_settings *settings_r)
{
    char buffer[PATH_MAX];
    const char *path = config_model_for(config, recipient, buffer);
    const char *source = path == buffer          ? "by \"model_template\""
                         : path == config->model ? "the default"
                                                 : "by its entry in \"models\"";
    struct failure failure;

    *settings_r = config_for_model(config, path).verdict;
    if (path == NULL) {
        findings_line("model", "none is configured for this address");
        return;
    }
    reading->model = model_open(path, settings_r->method, MODEL_MAPPED, &failure);
    if (reading->model != NULL)
        findings_line("model", "%s (%s), %s", path, model_id(reading->model), source);
    else
        findings_line("model", "%s, %s: %s", path, source, failure.text);
}

static void print_verdict(const struct model *model, const struct verdict *verdict)
{
    if (verdict->doubt == DOUBT_NONE)
        findings_line("verdict", "%s, with confidence %.2f", tag_category(model, verdict),
                      verdict->confidence);
    else if (verdict->best == NO_CATEGORY)
        findings_line("verdict", UNSURE_NAME ": %s", doubt_name(verdict->doubt));
    else
        findings_line("verdict", UNSURE_NAME ": %s; %s leads, with confidence %.2f",
                      doubt_name(verdict->doubt), model_category_name(model, verdict->best),
                      verdict->confidence);
}

static char *explain_route(const struct route *route)
{
    const char *unrouted = route->target == NULL ? ", which has no route" : "";

    switch (route->basis) {
    case ROUTE_AUTOMATIC:
        return g_strdup("it is a bounce or an automatic reply");
    case ROUTE_RETURNING:
        return g_strdup("its headers show that it has been with one of the targets");
    case ROUTE_THREAD:
        if (*route->category == '\0')
            return g_strdup("its conversation stayed with this address");
        return g_strdup_printf("its conversation is with %s%s", route->category, unrouted);
    case ROUTE_VERDICT:
        return g_strdup_printf("the verdict is %s%s", route->category, unrouted);
    case ROUTE_NO_MODEL:
        break;
    }
    return g_strdup("there is no verdict");
}

static enum route_basis print_route(const char *preamble, const struct reading *reading)
{
    struct route route = routing_decide(reading->routes, &reading->facts);
    g_autofree char *why = explain_route(&route);

    findings_line("route", "%s%s%s, as %s", preamble, route.target != NULL ? "to " : "stays",
                  route.target != NULL ? route.target : "", why);
    return route.basis;
}

static void print_routes(struct reading *reading)
{
    if (reading->routes == NULL) {
        findings_line("route", "stays, as this address has no entry in \"routes\"");
    } else if (print_route("", reading) == ROUTE_RETURNING) {
        /* That is so of any message that is taken from a team's mailbox. */
        reading->facts.returning = false;
        print_route("when it was new: ", reading);
    }
}

static bool try_recipient(const struct trial *trial, const char *recipient, struct failure *failure)
{
    const struct config *config = trial->config;
    struct reading reading = {0};
    struct verdict_settings settings;
    struct verdict verdict;
    struct address address;
    bool ok = true;

    findings_line("to", "%s", recipient);
    if (address_parse(recipient, &address))
        reading.routes = routing_find(&config->milter.routes, &address);
    open_model(config, recipient, &reading, &settings);
    reading.reader = read_message(
        trial, reading.model != NULL ? model_text_settings(reading.model) : &config->text,
        note_route_facts, &reading);

    const struct text *text = message_finish(reading.reader);

    if (reading.model != NULL)
        ok = classifier_run(trial->classifier, reading.model, &settings, text, &verdict) ||
             fail_no_memory(failure);
    if (ok && reading.model != NULL) {
        print_verdict(reading.model, &verdict);
        reading.facts.verdict = tag_category(reading.model, &verdict);
        if (reading.routes != NULL)
            reading.facts.thread =
                route_thread_category(reading.routes, reading.model, text, recall, trial->memory);
    }
    if (ok)
        print_routes(&reading);
    message_free(&reading.reader);
    model_free(&reading.model);
    return ok;
}

/* All recipients get the same headers, so any one of them can keep the verdict out. */
static void print_headers(const struct config *config, const GPtrArray *recipients)
{
    const struct string_list *listed = &config->milter.recipients;
    char first_buffer[PATH_MAX];
    char buffer[PATH_MAX];
    const char *first = config_model_for(config, recipients->pdata[0], first_buffer);
    bool mixed = false;

    for (size_t i = 0; i < recipients->len; i++) {
        const char *recipient = recipients->pdata[i];
        struct address address;

        if (listed->count > 0 && (!address_parse(recipient, &address) ||
                                  address_match_list(&address, listed) == ADDRESS_NO_MATCH)) {
            findings_line("headers", "none, as %s is not in \"milter.recipients\"", recipient);
            return;
        }
        mixed |= g_strcmp0(first, config_model_for(config, recipient, buffer)) != 0;
    }
    if (mixed)
        findings_line("headers", UNSURE_NAME ", as the recipients have different models");
}

static bool try_message(void *context, const struct mail *mail, struct failure *failure)
{
    const struct trial *trial = context;
    g_autoptr(GPtrArray) recipients = recipients_of(trial);

    if (recipients->len == 0)
        return fail(failure, EX_USAGE, "%s has no To or Cc; name its --recipient", mail->source);
    findings_line("message", "%s", mail->source);
    for (size_t i = 0; i < recipients->len; i++) {
        if (!try_recipient(trial, recipients->pdata[i], failure))
            return false;
    }
    print_headers(trial->config, recipients);
    return true;
}

bool check_messages(const struct config *config, struct string_list recipients,
                    const char *const *paths, struct failure *failure)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GArray) memory = read_memory(config);
    struct trial trial = {config, recipients, message, classifier_new(), memory};
    struct archive_request request = {
        .text = &config->text,
        .sink = try_message,
        .sink_context = &trial,
        .tally = tally_new(),
        .copy = message,
    };

    g_mime_init();
    bool ok = trial.classifier != NULL ? archive_read_unlabelled(paths, &request, failure)
                                       : fail_no_memory(failure);

    g_mime_shutdown();
    tally_print_unreadable(request.tally, stderr);
    tally_free(&request.tally);
    classifier_free(&trial.classifier);
    return ok;
}
