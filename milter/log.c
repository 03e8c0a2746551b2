#include "milter/log.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "milter/errand.h"

#define WARNING_MARK "warning: "

enum {
    BUFFER_SIZE = 512 * 1024,
    /* Resting after each write lets busy times share one wake-up among many lines. */
    REST_MICROSECONDS = 50 * 1000,
    FLUSH_RESTS = 6,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t lines_waiting = PTHREAD_COND_INITIALIZER;
static char buffers[2][BUFFER_SIZE];
static char *filling = buffers[0];
static size_t filled;
static bool writing;

static atomic_uint current_target;
static atomic_uint_fast64_t lines_lost;

static void write_to_stderr(const char *text, const char *end)
{
    while (text < end) {
        ssize_t written = write(STDERR_FILENO, text, end - text);

        if (written > 0)
            text += written;
        else if (errno != EINTR)
            break;
    }
    for (; text < end; text++) {
        if (*text == '\n')
            lines_lost++;
    }
}

/* syslog() itself is taken over: see workarounds.c. */
__attribute__((format(printf, 2, 3))) static void system_log(int priority, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsyslog(priority, format, args);
    va_end(args);
}

static void write_to_syslog(const char *text, const char *end)
{
    while (text < end) {
        int length = (int)((const char *)memchr(text, '\n', end - text) - text);
        bool warning = strncmp(text, WARNING_MARK, MIN(strlen(WARNING_MARK), length + 1UL)) == 0;

        system_log(warning ? LOG_WARNING : LOG_INFO, "%.*s", length, text);
        text += length + 1;
    }
}

static void *run_writer(void *unused)
{
    for (;;) {
        char *text;
        size_t length;

        pthread_mutex_lock(&lock);
        while (filled == 0)
            pthread_cond_wait(&lines_waiting, &lock);
        text = filling;
        length = filled;
        filling = buffers[text == buffers[0]];
        filled = 0;
        writing = true;
        pthread_mutex_unlock(&lock);

        if (current_target == LOG_TO_SYSLOG)
            write_to_syslog(text, text + length);
        else
            write_to_stderr(text, text + length);

        pthread_mutex_lock(&lock);
        writing = false;
        pthread_mutex_unlock(&lock);
        g_usleep(REST_MICROSECONDS);
    }
    return unused;
}

bool log_start(struct failure *failure)
{
    openlog(PROGRAM_NAME, LOG_PID, LOG_MAIL);
    return thread_start(run_writer, NULL, failure);
}

void log_set_target(enum log_target target)
{
    current_target = target;
}

__attribute__((format(printf, 2, 0))) static void add_line(const char *mark, const char *format,
                                                           va_list args)
{
    char line[LOG_LINE_LIMIT];
    char *end = stpcpy(line, mark);
    size_t length;

    vsnprintf(end, sizeof(line) - (end - line), format, args);
    for (; *end != '\0'; end++) {
        if (g_ascii_iscntrl(*end))
            *end = '?';
    }
    *end++ = '\n';
    length = end - line;

    pthread_mutex_lock(&lock);
    if (filled + length <= BUFFER_SIZE) {
        memcpy(filling + filled, line, length);
        filled += length;
        pthread_cond_signal(&lines_waiting);
    } else {
        lines_lost++;
    }
    pthread_mutex_unlock(&lock);
}

void log_info(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_line("", format, args);
    va_end(args);
}

void log_warning(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    add_line(WARNING_MARK, format, args);
    va_end(args);
}

static bool all_written(void)
{
    bool written;

    pthread_mutex_lock(&lock);
    written = filled == 0 && !writing;
    pthread_mutex_unlock(&lock);
    return written;
}

void log_flush(void)
{
    for (int rests = 0; rests < FLUSH_RESTS && !all_written(); rests++)
        g_usleep(REST_MICROSECONDS);
}

uint64_t log_lines_lost(void)
{
    return lines_lost;
}

const char *log_quote(const char *text, char *quoted_r, size_t size)
{
    char *end = stpcpy(quoted_r, "\"");

    for (; *text != '\0' && end + sizeof("\\x\"") <= quoted_r + size; text++) {
        if (*text == '"' || *text == '\\')
            *end++ = '\\';
        *end++ = g_ascii_iscntrl(*text) ? '?' : *text;
    }
    stpcpy(end, "\"");
    return quoted_r;
}
