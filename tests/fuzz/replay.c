/* Runs a fuzz target once on each file named, for compilers that have no libFuzzer. */
#include <glib.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));

int main(int argc, char **argv)
{
    if (LLVMFuzzerInitialize != NULL)
        LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        g_autofree char *contents = NULL;
        gsize size;

        fprintf(stderr, "%s\n", argv[i]);
        if (!g_file_get_contents(argv[i], &contents, &size, NULL))
            return 1;

        /* Without GLib's terminator, a read past the end shows. */
        g_autofree uint8_t *exact = g_memdup2(contents, MAX(size, 1));
        LLVMFuzzerTestOneInput(exact, size);
    }
    return 0;
}
