/*
 * With P = (HᵀH + λI)⁻¹:
 *
 *   Gaussian step:    β = P Hᵀy
 *   sparseness step:  β ← β - P s (sᵀβ) / (sᵀP s + σ²), where s = sign(β)
 *
 * Sainath et al., "Sparse Representations for Text Categorization", name the solver without giving
 * it; this is our reading. Conjugate gradients apply P without forming it.
 */
#include "model/score/abcs.h"

#include <string.h>

void abcs_spread(const struct abcs_problem *problem, size_t i, float amount)
{
    const struct rows *vectors = &problem->dictionary->vectors;
    uint32_t exemplar = problem->exemplars[i];

    amount *= problem->dictionary->exemplars[exemplar].scale;
    for (uint32_t at = vectors->starts[exemplar]; at < vectors->starts[exemplar + 1]; at++) {
        uint32_t entry = vectors->entries[at];

        problem->by_word[entry_column(entry)] += amount * (float)entry_amount(entry);
    }
}

float abcs_gather(const struct abcs_problem *problem, size_t i)
{
    const struct rows *vectors = &problem->dictionary->vectors;
    uint32_t exemplar = problem->exemplars[i];
    float sum = 0;

    for (uint32_t at = vectors->starts[exemplar]; at < vectors->starts[exemplar + 1]; at++) {
        uint32_t entry = vectors->entries[at];

        sum += problem->by_word[entry_column(entry)] * (float)entry_amount(entry);
    }
    return sum * problem->dictionary->exemplars[exemplar].scale;
}

void abcs_clear(const struct abcs_problem *problem, size_t i)
{
    const struct rows *vectors = &problem->dictionary->vectors;
    uint32_t exemplar = problem->exemplars[i];

    for (uint32_t at = vectors->starts[exemplar]; at < vectors->starts[exemplar + 1]; at++)
        problem->by_word[entry_column(vectors->entries[at])] = 0;
}

static float dot(const float *left, const float *right, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += (double)left[i] * right[i];
    return (float)sum;
}

/* product = (HᵀH + λI) x */
static void multiply(const struct abcs_problem *problem, float lambda, const float *x,
                     float *product_r)
{
    for (size_t i = 0; i < problem->count; i++)
        abcs_spread(problem, i, x[i]);
    for (size_t i = 0; i < problem->count; i++)
        product_r[i] = abcs_gather(problem, i) + lambda * x[i];
    if (problem->count > SHORTLIST_LIMIT) {
        memset(problem->by_word, 0, problem->dictionary->postings.count * sizeof(float));
        return;
    }
    for (size_t i = 0; i < problem->count; i++)
        abcs_clear(problem, i);
}

/* x = P b, starting from x if it is `near`. `work` has room for three vectors. */
static void apply_inverse(const struct abcs_problem *problem, const struct abcs_settings *settings,
                          const float *b, bool near, float *work, float *x)
{
    size_t count = problem->count;
    float *residual = work;
    float *direction = work + count;
    float *product = work + 2 * count;
    float small_enough = dot(b, b, count) * settings->tolerance * settings->tolerance;

    if (near)
        multiply(problem, settings->lambda, x, product);
    else
        memset(x, 0, count * sizeof(*x));
    for (size_t i = 0; i < count; i++)
        direction[i] = residual[i] = near ? b[i] - product[i] : b[i];
    float square = dot(residual, residual, count);
    for (uint32_t done = 0; done < settings->iterations && square > small_enough; done++) {
        multiply(problem, settings->lambda, direction, product);
        float step = square / dot(direction, product, count);
        for (size_t i = 0; i < count; i++) {
            x[i] += step * direction[i];
            residual[i] -= step * product[i];
        }
        float next_square = dot(residual, residual, count);
        for (size_t i = 0; i < count; i++)
            direction[i] = residual[i] + next_square / square * direction[i];
        square = next_square;
    }
}

bool abcs_solve(const struct abcs_problem *problem, const struct abcs_settings *settings,
                const float *overlaps, struct scratch *scratch, float *beta_r)
{
    size_t count = problem->count;
    float *signs = scratch_reserve(scratch, 5 * count, sizeof(float));

    if (signs == NULL)
        return false;
    float *pulled = signs + count;
    float *work = pulled + count;

    apply_inverse(problem, settings, overlaps, false, work, beta_r);
    for (uint32_t step = 0; step < settings->sparse_steps; step++) {
        for (size_t i = 0; i < count; i++)
            signs[i] = (float)((beta_r[i] > 0) - (beta_r[i] < 0));
        apply_inverse(problem, settings, signs, step > 0, work, pulled);
        float shrink =
            dot(signs, beta_r, count) / (dot(signs, pulled, count) + settings->sigma_squared);
        for (size_t i = 0; i < count; i++)
            beta_r[i] -= shrink * pulled[i];
    }
    return true;
}
