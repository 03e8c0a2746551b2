/* What a command of the `mailvane` program is, and what it is given. Each has a cmd_NAME.c. */
#ifndef TRAINER_CLI_COMMAND_H
#define TRAINER_CLI_COMMAND_H

#include <jansson.h>

#include "config/config.h"
#include "model/score/model.h"
#include "trainer/archive/mail.h"

enum {
    COMMAND_OPTION_LIMIT = 8,
    ANY_NUMBER = -1
};

/* Bits of command.shared. Every command has --config, --help and --version. */
enum shared_option {
    OPTION_MODEL = 1 << 0,   /* -m, --model */
    OPTION_JSON = 1 << 1,    /* --json */
    OPTION_VERDICT = 1 << 2, /* --method, --min-confidence, --precision */
};

/* When the installed configuration stands in for -c. */
enum installed_config {
    INSTALLED_WITHOUT_MODEL,    /* there is no -m */
    INSTALLED_WITHOUT_OPERANDS, /* there is no -m, or there are no operands */
    INSTALLED_ALWAYS,
};

struct command_option {
    const char *name;  /* "html" */
    const char *value; /* "FILE", or NULL for a flag */
    const char *help;  /* "write a report page" */
};

struct invocation {
    const struct command *command;
    struct config *config;        /* with the shared options applied: -m is config->model */
    bool model_given;             /* by -m rather than by the file */
    const char *configured_model; /* the file's own, or NULL */
    bool json;
    char *const *operands; /* ends with NULL */
    size_t operand_count;
    GPtrArray *values[COMMAND_OPTION_LIMIT]; /* see command_option() */
};

struct command {
    const char *name;
    const char *operands;    /* for the usage line: "ARCHIVE...", "[PATH]" or NULL */
    const char *summary;     /* for the list of commands: lower case, no full stop */
    const char *description; /* for --help: lines of up to 80 columns, each ending in \n */
    unsigned shared;
    struct command_option options[COMMAND_OPTION_LIMIT];
    int min_operands;
    int max_operands; /* or ANY_NUMBER */
    enum installed_config installed;

    /*
     * On false, main() prints the failure, unless its text is empty, and exits with its status.
     * It also reports any error in writing to stdout, so commands need not check each write.
     */
    bool (*run)(const struct invocation *invocation, struct failure *failure);
    /* Optional: replaces run() after a bad option or file, when the config may be NULL. */
    bool (*rescue)(const struct invocation *invocation, struct failure *failure);
};

extern const struct command cmd_train, cmd_classify, cmd_eval, cmd_report, cmd_explain, cmd_filter,
    cmd_terms, cmd_related, cmd_info, cmd_rollback, cmd_suggest, cmd_check;

/* One of the command's own options: its last value, "" for a flag, or NULL if it was not given. */
const char *command_option(const struct invocation *invocation, const char *name);
/* Every value of an option that may be repeated. */
struct string_list command_option_list(const struct invocation *invocation, const char *name);

/* The model folder. Returns NULL, with EX_USAGE, if neither -m nor the file names one. */
const char *command_model_path(const struct invocation *invocation, struct failure *failure);

/*
 * That model with its configured archives, for the caller to g_free(); NULL if it has none. The
 * top-level archives are for the top-level model, or for one that the file does not know.
 */
struct model_entry *command_configured_entry(const struct invocation *invocation,
                                             struct failure *failure);

/* Maps that model, for the chosen method. */
struct model *command_open_model(const struct invocation *invocation, struct failure *failure);

/* The same for a command that has --recipient, which chooses the model unless -m does. */
struct model *command_open_recipients_model(const struct invocation *invocation,
                                            struct failure *failure);

/* Hands each message that the operands name to `sink`, and lists unreadable files on stderr. */
bool command_read_mail(const struct invocation *invocation, const struct text_settings *text,
                       mail_sink *sink, void *context, struct failure *failure);

/* A line on stderr, after "mailvane: ". Control characters are replaced. */
void command_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Users' text on stdout, with control characters and invalid UTF-8 replaced. */
void command_print_text(const char *text);

/* One line of JSON on stdout. Takes the reference. */
void command_print_json(json_t *value);

#endif
