#include "trainer/cli/check/postconf.h"

#include <string.h>

#include "trainer/cli/check/check.h"

enum master_field {
    FIELD_NAME,
    FIELD_TYPE,
    FIELD_CHROOT = 4,
    FIELD_COMMAND = 7,
};

/* The output of one of Postfix's commands, or NULL if it met an error. */
static char *ask(const struct postconf *postconf, const char *command, const char *option,
                 const char *first, const char *second)
{
    g_autofree char *program = g_build_filename(postconf->programs, command, NULL);
    const char *argv[] = {program, option, first, second, NULL};
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;

    /* postmap's exit status is the same for an error as for a key that is not there. */
    if (!g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, &output, &errors, NULL, NULL) ||
        strstr(errors, "fatal: ") != NULL)
        return NULL;
    return g_steal_pointer(&output);
}

static char **postconf_lines(const struct postconf *postconf, const char *option)
{
    g_autofree char *output = ask(postconf, "postconf", option, NULL, NULL);

    return g_strsplit(output != NULL ? output : "", "\n", -1);
}

/* master.cf's parameters are named SERVICE/TYPE/NAME. */
static GHashTable *read_parameters(const struct postconf *postconf, const char *main_option,
                                   const char *master_option)
{
    GHashTable *parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const char *options[] = {main_option, master_option};

    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_auto(GStrv) lines = postconf_lines(postconf, options[i]);

        for (char **line = lines; *line != NULL; line++) {
            const char *equals = strstr(*line, " =");

            if (equals != NULL)
                g_hash_table_insert(parameters, g_strndup(*line, equals - *line),
                                    g_strstrip(g_strdup(equals + strlen(" ="))));
        }
    }
    return parameters;
}

static void free_service(void *data)
{
    struct service *service = data;

    g_free(service->name);
    g_free(service->type);
    g_free(service->command);
    g_string_free(service->fields, TRUE);
    g_free(service);
}

static void read_services(struct postconf *postconf)
{
    g_auto(GStrv) lines = postconf_lines(postconf, "-M");
    const char *level = postconf_value(postconf, NULL, "compatibility_level");
    char usual_chroot = *level == '0' ? 'y' : 'n';

    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_regex_split_simple(" +", *line, G_REGEX_RAW, 0);

        if (g_strv_length(fields) <= FIELD_COMMAND)
            continue;
        g_autofree char *rest = g_strjoinv(" ", fields + FIELD_TYPE);
        const struct service service = {
            .name = g_strdup(fields[FIELD_NAME]),
            .type = g_strdup(fields[FIELD_TYPE]),
            .command = g_strdup(fields[FIELD_COMMAND]),
            .chrooted =
                (*fields[FIELD_CHROOT] == '-' ? usual_chroot : *fields[FIELD_CHROOT]) == 'y',
            .fields = g_string_new(rest),
        };

        g_ptr_array_add(postconf->services, g_memdup2(&service, sizeof(service)));
    }
}

struct postconf *postconf_read(void)
{
    g_autofree char *on_path = g_find_program_in_path("postconf");
    struct postconf *postconf = g_new0(struct postconf, 1);

    postconf->programs = on_path != NULL ? g_path_get_dirname(on_path) : g_strdup("/usr/sbin");
    postconf->written = read_parameters(postconf, "-p", "-P");
    postconf->expanded = read_parameters(postconf, "-xp", "-xP");
    postconf->services = g_ptr_array_new_with_free_func(free_service);
    read_services(postconf);
    if (*postconf_value(postconf, NULL, "queue_directory") != '\0')
        return postconf;
    postconf_free(postconf);
    return NULL;
}

void postconf_free(struct postconf *postconf)
{
    g_free(postconf->programs);
    g_ptr_array_unref(postconf->services);
    g_hash_table_unref(postconf->written);
    g_hash_table_unref(postconf->expanded);
    g_free(postconf);
}

static const char *find_override(GHashTable *parameters, const struct service *service,
                                 const char *name)
{
    g_autofree char *key = g_strjoin("/", service->name, service->type, name, NULL);

    return g_hash_table_lookup(parameters, key);
}

static const char *find(GHashTable *parameters, const struct service *service, const char *name)
{
    const char *value = service != NULL ? find_override(parameters, service, name) : NULL;

    if (value == NULL)
        value = g_hash_table_lookup(parameters, name);
    return value != NULL ? value : "";
}

const char *postconf_value(const struct postconf *postconf, const struct service *service,
                           const char *name)
{
    return find(postconf->expanded, service, name);
}

const char *postconf_written(const struct postconf *postconf, const struct service *service,
                             const char *name)
{
    return find(postconf->written, service, name);
}

bool postconf_overrides(const struct postconf *postconf, const struct service *service,
                        const char *name)
{
    return find_override(postconf->written, service, name) != NULL;
}

bool postconf_refers_to(const struct postconf *postconf, const char *name, const char *other)
{
    g_autofree char *reference = g_strdup_printf("\\$[{(]?%s\\b", other);

    return g_regex_match_simple(reference, postconf_written(postconf, NULL, name), G_REGEX_RAW, 0);
}

bool postconf_has_word(const char *list, const char *word)
{
    g_auto(GStrv) items = postconf_split(list);

    for (char **item = items; *item != NULL; item++) {
        if (g_ascii_strcasecmp(*item, word) == 0)
            return true;
    }
    return false;
}

int postconf_compare_version(const struct postconf *postconf, const char *version)
{
    return strverscmp(postconf_value(postconf, NULL, "mail_version"), version);
}

bool service_runs(const struct service *service, const char *command)
{
    return service != NULL && strcmp(service->command, command) == 0;
}

bool postconf_feeds_filter(const struct postconf *postconf, const struct service *service)
{
    const char *forwards = find_override(postconf->expanded, service, "smtp_send_xforward_command");

    return service_runs(service, "smtp") && forwards != NULL && postconf_has_word(forwards, "yes");
}

struct service *postconf_service(const struct postconf *postconf, const char *transport)
{
    g_autofree char *name = g_strndup(transport, strcspn(transport, ":"));

    for (size_t i = 0; i < postconf->services->len; i++) {
        struct service *service = postconf->services->pdata[i];

        if (strcmp(service->name, name) == 0 && strcmp(service->type, "unix") == 0)
            return service;
    }
    return NULL;
}

char **postconf_split(const char *list)
{
    static const char separators[] = ", \t\r\n";
    GPtrArray *items = g_ptr_array_new();

    while (*(list += strspn(list, separators)) != '\0') {
        const char *start = list;

        for (int depth = 0; *list != '\0' && (depth > 0 || !strchr(separators, *list)); list++)
            depth += (*list == '{') - (*list == '}');
        g_ptr_array_add(items, g_strndup(start, list - start));
    }
    g_ptr_array_add(items, NULL);
    return (char **)g_ptr_array_free(items, FALSE);
}

/* The proxy answers only while Postfix runs, and postmap would wait for it. */
static const char *without_proxy(const char *table)
{
    return g_str_has_prefix(table, "proxy:") ? table + strlen("proxy:") : table;
}

char *postconf_look_up(const struct postconf *postconf, const char *tables, const char *key)
{
    g_auto(GStrv) items = postconf_split(tables);

    for (char **table = items; *table != NULL; table++) {
        g_autofree char *result = ask(postconf, "postmap", "-q", key, without_proxy(*table));

        if (result == NULL || *result != '\0')
            return g_strchomp(g_strdup(result != NULL ? result : ""));
    }
    return NULL;
}

char *postconf_list_table(const struct postconf *postconf, const char *table)
{
    return ask(postconf, "postmap", "-s", without_proxy(table), NULL);
}

G_GNUC_PRINTF(3, 4)
static void advise(struct postconf *postconf, const char *option, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *setting = g_strdup_vprintf(format, args);
    g_autofree char *word = findings_shell_word(g_strchomp(setting));

    va_end(args);
    findings_command("postconf %s %s", option, word);
    postconf->advised = true;
}

void postconf_advise(struct postconf *postconf, struct service *service, const char *name,
                     const char *value)
{
    if (service == NULL) {
        advise(postconf, "-e", "%s = %s", name, value);
        return;
    }
    g_string_append_printf(service->fields, " -o { %s = %s }", name, value);
    /* -P takes no white space. */
    if (strpbrk(value, " \t") == NULL)
        advise(postconf, "-P", "%s/%s/%s=%s", service->name, service->type, name, value);
    else
        postconf_advise_copy(postconf, service, service->name, "");
}

void postconf_advise_copy(struct postconf *postconf, const struct service *service,
                          const char *name, const char *options)
{
    advise(postconf, "-M", "%s/%s = %s %s %s", name, service->type, name, service->fields->str,
           options);
}

char *postconf_join(const char *first, const char *second)
{
    const char *between = g_str_has_suffix(first, ",") ? " " : ", ";

    return g_strconcat(first, *first != '\0' && *second != '\0' ? between : "", second, NULL);
}
