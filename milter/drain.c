#include "milter/drain.h"

#include <stdatomic.h>

enum {
    /* Long enough for libmilter to read what is already sent, and to send a last reply. */
    STEP_NANOSECONDS = 50 * 1000 * 1000,
    EARLY_STEPS = 600, /* 30 seconds */
    LATE_STEPS = 20,
};

static atomic_uint current_shift = SHIFT_EARLY;
static atomic_uint in_flight[SHIFT_COUNT];
static atomic_uint finished;

enum shift drain_enter(void)
{
    enum shift shift = current_shift;

    in_flight[shift]++;
    return shift;
}

void drain_leave(enum shift shift)
{
    finished++;
    in_flight[shift]--;
}

unsigned drain_in_flight(void)
{
    return in_flight[SHIFT_EARLY] + in_flight[SHIFT_LATE];
}

/* Returns false if a signal came. */
static bool rest(const sigset_t *signals)
{
    const struct timespec step = {.tv_nsec = STEP_NANOSECONDS};

    return sigtimedwait(signals, NULL, &step) < 0;
}

unsigned drain_wait(const sigset_t *signals)
{
    bool patient = rest(signals);

    current_shift = SHIFT_LATE;
    for (int step = 0; patient && step < EARLY_STEPS && in_flight[SHIFT_EARLY] > 0; step++)
        patient = rest(signals);
    for (int step = 0; patient && step < LATE_STEPS; step++) {
        unsigned before = finished;

        patient = rest(signals);
        if (drain_in_flight() == 0 && finished == before)
            break;
    }
    return drain_in_flight();
}
