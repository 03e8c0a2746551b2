#include "trainer/fit/sparse.h"

#include "trainer/base/parallel.h"
#include "trainer/fit/algebra.h"

enum {
    ROWS_PER_JOB = 64
};

struct sparse sparse_new(size_t rows, size_t columns, size_t cell_count)
{
    return (struct sparse){rows, columns, g_new0(size_t, rows + 1),
                           large_new(cell_count, sizeof(struct cell))};
}

struct sparse sparse_from_words(const struct dataset *dataset, const struct vocabulary *vocabulary,
                                struct word_selection selection)
{
    g_autofree float *values = g_new(float, dataset->bags->largest + 1);
    size_t count = 0;
    size_t most = 1;

    for (size_t i = 0; i < dataset_size(dataset); i++)
        most += dataset_bag(dataset, i)->kind_ends[TERM_WORD] + 1;
    struct sparse matrix = sparse_new(dataset_size(dataset), selection.word_count, most);
    for (size_t i = 0; i < matrix.rows; i++) {
        const struct bag *bag = dataset_bag(dataset, i);
        float scale = bag_weigh_words(bag, vocabulary, values);
        float factor = selection.unscaled && scale > 0 ? 1 / scale : 1;

        for (uint32_t at = 0; at < bag->kind_ends[TERM_WORD]; at++) {
            uint32_t word = entry_column(bag->entries[at]);

            matrix.cells[count] = (struct cell){word, values[at] * factor};
            count += (word < selection.word_count) & (values[at] > 0) &
                     (entry_amount(bag->entries[at]) >= selection.least_count);
        }
        if (selection.label_value > 0)
            matrix.cells[count++] = (struct cell){(uint32_t)selection.word_count +
                                                      dataset_example(dataset, i)->category,
                                                  selection.label_value};
        matrix.starts[i + 1] = count;
    }
    if (selection.label_value > 0)
        matrix.columns += dataset->corpus->class_count;
    return matrix;
}

struct sparse sparse_transpose(const struct sparse *matrix)
{
    size_t count = matrix->starts[matrix->rows];
    struct sparse turned = sparse_new(matrix->columns, matrix->rows, count);

    for (size_t at = 0; at < count; at++)
        turned.starts[matrix->cells[at].column + 1]++;
    for (size_t i = 0; i < turned.rows; i++)
        turned.starts[i + 1] += turned.starts[i];
    g_autofree size_t *next = g_memdup2(turned.starts, (turned.rows + 1) * sizeof(size_t));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (size_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
            turned.cells[next[matrix->cells[at].column]++] =
                (struct cell){row, matrix->cells[at].value};
    }
    return turned;
}

struct product {
    const struct sparse *left;
    const struct dense *right;
    struct dense result;
};

VECTORISED static void multiply_rows(void *context, size_t begin, size_t end,
                                     size_t worker G_GNUC_UNUSED)
{
    const struct product *product = context;
    const struct sparse *left = product->left;
    size_t columns = product->right->columns;

    for (size_t row = begin; row < end; row++) {
        float *restrict sum = dense_row(&product->result, row);

        for (size_t at = left->starts[row]; at < left->starts[row + 1]; at++) {
            const float *restrict addend = dense_row(product->right, left->cells[at].column);
            float value = left->cells[at].value;

            for (size_t j = 0; j < columns; j++)
                sum[j] += value * addend[j];
        }
    }
}

struct dense sparse_multiply(const struct sparse *left, const struct dense *right)
{
    struct product product = {left, right, dense_new(left->rows, right->columns)};

    parallel_for(left->rows, ROWS_PER_JOB, multiply_rows, &product);
    return product.result;
}

void sparse_release(struct sparse *matrix)
{
    g_free(matrix->starts);
    large_free(matrix->cells);
    *matrix = (struct sparse){0};
}
