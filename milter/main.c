#include <stdio.h>

#include "milter/log.h"
#include "milter/server.h"

int main(int argc, char **argv)
{
    struct options options;
    struct failure failure;

    if (options_parse(argc, argv, &options, &failure) && server_run(&options, &failure))
        return EX_OK;
    fprintf(stderr, PROGRAM_NAME ": %s\n", failure.text);
    return failure.status;
}
