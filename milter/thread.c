#include "milter/thread.h"

#include <pthread.h>
#include <string.h>

bool thread_start(void *(*run)(void *), void *argument, struct failure *failure)
{
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, argument);

    if (error != 0)
        return fail(failure, EX_OSERR, "cannot start a thread: %s", strerror(error));
    pthread_detach(thread);
    return true;
}
