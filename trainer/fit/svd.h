/* The semantic space: a truncated SVD of the centred term-document matrix. */
#ifndef TRAINER_FIT_SVD_H
#define TRAINER_FIT_SVD_H

#include "trainer/fit/sparse.h"

/*
 * U, with a row per column of `documents` and `rank` columns, the strongest first. Each round
 * after the first brings it closer to the exact one. Free it with dense_release().
 */
struct dense svd_term_vectors(const struct sparse *documents, size_t rank, unsigned rounds);

#endif
