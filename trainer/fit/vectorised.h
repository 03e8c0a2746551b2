/* Numeric loops that are compiled twice, with the wider version chosen at run time. */
#ifndef TRAINER_FIT_VECTORISED_H
#define TRAINER_FIT_VECTORISED_H

/* The choosing code runs before ThreadSanitizer has started, and would crash under it. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#endif
