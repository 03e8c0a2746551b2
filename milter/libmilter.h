/* libmilter's header, which defines its own `bool` unless <stdbool.h> comes first. */
#ifndef MILTER_LIBMILTER_H
#define MILTER_LIBMILTER_H

#include <stdbool.h>

#include <libmilter/mfapi.h>

#endif
