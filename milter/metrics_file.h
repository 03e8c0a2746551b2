/* The file that node_exporter's textfile collector reads. For the main thread. */
#ifndef MILTER_METRICS_FILE_H
#define MILTER_METRICS_FILE_H

/* Replaces the file at a stroke, and logs the first of a run of failures. `path` may be NULL. */
void metrics_file_write(const char *path);

#endif
