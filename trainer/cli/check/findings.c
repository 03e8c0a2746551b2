#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "trainer/base/safe_text.h"
#include "trainer/cli/check/check.h"

static bool writes_script;

void findings_write_script(void)
{
    writes_script = true;
}

G_GNUC_PRINTF(2, 0) static void print_line(const char *label, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autofree char *shown = safe_text(text);

    fprintf(writes_script ? stderr : stdout, "%-9s%s\n", label, shown);
}

void findings_line(const char *label, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line(label, format, args);
    va_end(args);
}

void findings_ok(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line("ok", format, args);
    va_end(args);
}

void findings_note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line("note", format, args);
    va_end(args);
}

void findings_problem(struct findings *findings, int status, const char *format, ...)
{
    va_list args;

    if (findings->problems++ == 0)
        findings->status = status;
    va_start(args, format);
    print_line("PROBLEM", format, args);
    va_end(args);
}

void findings_advice(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line("", format, args);
    va_end(args);
}

void findings_command(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);

    va_end(args);
    findings_advice("%s", command);
    if (writes_script)
        puts(command);
}

char *findings_shell_word(const char *text)
{
    size_t plain = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-@:=");

    return text[plain] == '\0' ? g_strdup(text) : g_shell_quote(text);
}
