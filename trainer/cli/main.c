/*
 * The `mailvane` program. It runs the commands that are started once for a message, and hands any
 * other command line to mailvane-full. That one links OpenBLAS and GMime, which take longer to load
 * than `filter` takes to run. OpenBLAS also wants more address space than Dovecot allows.
 */
#include <errno.h>
#include <unistd.h>

#include "trainer/cli/command_line.h"

static const struct command *const commands[] = {
    &cmd_classify, &cmd_explain, &cmd_filter, &cmd_terms, &cmd_related, NULL,
};

/* OpenBLAS reads these as it loads, before any of the full program's code has run. */
static void configure_openblas(void)
{
    /* We divide the work ourselves, so that a model is the same on any number of cores. */
    g_setenv("OPENBLAS_NUM_THREADS", "1", TRUE);
    g_setenv("OMP_NUM_THREADS", "1", TRUE);
#ifdef __x86_64__
    /* It takes QEMU's default CPU for one with AVX, and dies of an illegal instruction. */
    if (!__builtin_cpu_supports("avx"))
        g_setenv("OPENBLAS_CORETYPE", "Prescott", FALSE);
#endif
}

/* It lies beside this program in a build folder, and in libexec once installed. */
static char *find_full_program(const char *self)
{
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *beside = g_build_filename(folder, "mailvane-full", NULL);

    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    return g_canonicalize_filename(MAILVANE_BIN_TO_LIBEXEC "/mailvane-full", folder);
}

/* Returns only on failure. */
static bool exec_full_program(char **argv, struct failure *failure)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);

    if (self == NULL)
        return fail(failure, EX_OSFILE, "%s", error->message);
    g_autofree char *path = find_full_program(self);

    configure_openblas();
    execv(path, argv);
    return fail(failure, EX_UNAVAILABLE, "cannot run %s, the other half of this program: %s", path,
                g_strerror(errno));
}

int main(int argc, char **argv)
{
    struct failure failure = {.status = EX_SOFTWARE};
    const struct command *command = argc > 1 ? command_line_find(commands, argv[1]) : NULL;
    bool ok = command != NULL ? command_line_run(command, argc - 1, argv + 1, &failure)
                              : exec_full_program(argv, &failure);

    return command_line_exit_status(ok, &failure);
}
