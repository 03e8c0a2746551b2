/* One line on stderr that says how far training has come. Only a terminal sees it. */
#ifndef TRAINER_RETRAIN_PROGRESS_H
#define TRAINER_RETRAIN_PROGRESS_H

void progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void progress_clear(void);

#endif
