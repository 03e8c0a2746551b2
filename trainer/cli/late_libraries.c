/*
 * Loading these libraries, and the thirty that they need in turn, takes longer than the rest of a
 * `mailvane filter` run, and most runs never call them. So this program, unlike the milter and the
 * tests, links stand-ins that load the real library on the first call. The rest of the code calls
 * the libraries in the ordinary way. A function missing here brings its library back at
 * start-up, which tests/e2e/test_model.py notices.
 */
#include <archive.h>
#include <archive_entry.h>
#include <cblas.h>
#include <dlfcn.h>
#include <gmime/gmime.h>
#include <lapacke.h>
#include <libxml/HTMLparser.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

/* As with a library that is missing at start-up, the program cannot go on. */
static void *resolve(void *_Atomic *cache, const char *library, const char *name)
{
    void *function = *cache;

    if (function != NULL)
        return function;
    void *handle = dlopen(library, RTLD_LAZY);
    if (handle == NULL || (function = dlsym(handle, name)) == NULL) {
        fprintf(stderr, "mailvane: %s\n", dlerror());
        _exit(EX_TEMPFAIL);
    }
    *cache = function;
    return function;
}

#define STAND_IN(library, result, name, parameters, call)         \
    result name parameters                                        \
    {                                                             \
        static void *_Atomic cache;                               \
        __typeof__(name) *real = resolve(&cache, library, #name); \
        call;                                                     \
    }
#define LATE(library, result, name, parameters, ...) \
    STAND_IN(library, result, name, parameters, return real(__VA_ARGS__))
#define LATE_VOID(library, name, parameters, ...) \
    STAND_IN(library, void, name, parameters, real(__VA_ARGS__))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
LATE(SONAME_GMIME_3_0, GDateTime *, g_mime_utils_header_decode_date, (const char *text), text)

LATE(SONAME_XML2, const htmlEntityDesc *, htmlEntityLookup, (const xmlChar *name), name)

LATE(SONAME_ARCHIVE, struct archive *, archive_read_new, (void), )
LATE(SONAME_ARCHIVE, int, archive_read_free, (struct archive *a), a)
LATE(SONAME_ARCHIVE, int, archive_read_support_format_empty, (struct archive *a), a)
LATE(SONAME_ARCHIVE, int, archive_read_support_format_raw, (struct archive *a), a)
LATE(SONAME_ARCHIVE, int, archive_read_support_format_tar, (struct archive *a), a)
LATE(SONAME_ARCHIVE, int, archive_read_support_format_zip_streamable, (struct archive *a), a)
LATE(SONAME_ARCHIVE, int, archive_read_append_filter, (struct archive *a, int filter), a, filter)
LATE(SONAME_ARCHIVE, int, archive_read_open,
     (struct archive *a, void *context, archive_open_callback *on_open,
      archive_read_callback *on_read, archive_close_callback *on_close),
     a, context, on_open, on_read, on_close)
LATE(SONAME_ARCHIVE, int, archive_read_next_header,
     (struct archive *a, struct archive_entry **entry), a, entry)
LATE(SONAME_ARCHIVE, la_ssize_t, archive_read_data,
     (struct archive *a, void *bytes, size_t size), a, bytes, size)
LATE(SONAME_ARCHIVE, const char *, archive_error_string, (struct archive *a), a)
LATE(SONAME_ARCHIVE, mode_t, archive_entry_filetype, (struct archive_entry *entry), entry)
LATE(SONAME_ARCHIVE, const char *, archive_entry_hardlink, (struct archive_entry *entry), entry)
LATE(SONAME_ARCHIVE, const char *, archive_entry_pathname, (struct archive_entry *entry), entry)

LATE_VOID(SONAME_OPENBLAS, cblas_sgemm,
          (enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE turn_a, enum CBLAS_TRANSPOSE turn_b,
           blasint m, blasint n, blasint k, float alpha, const float *a, blasint lda,
           const float *b, blasint ldb, float beta, float *c, blasint ldc),
          order, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
LATE_VOID(SONAME_OPENBLAS, cblas_ssyrk,
          (enum CBLAS_ORDER order, enum CBLAS_UPLO half, enum CBLAS_TRANSPOSE turn, blasint n,
           blasint k, float alpha, const float *a, blasint lda, float beta, float *c, blasint ldc),
          order, half, turn, n, k, alpha, a, lda, beta, c, ldc)
LATE(SONAME_LAPACKE, lapack_int, LAPACKE_ssyevd,
     (int layout, char job, char half, lapack_int n, float *a, lapack_int lda, float *values),
     layout, job, half, n, a, lda, values)
LATE(SONAME_LAPACKE, lapack_int, LAPACKE_dposv,
     (int layout, char half, lapack_int n, lapack_int sides, double *a, lapack_int lda, double *b,
      lapack_int ldb),
     layout, half, n, sides, a, lda, b, ldb)
/* clang-format on */

void archive_set_error(struct archive *archive, int number, const char *format, ...)
{
    static void *_Atomic cache;
    __typeof__(archive_set_error) *real = resolve(&cache, SONAME_ARCHIVE, __func__);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    real(archive, number, "%s", text);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
