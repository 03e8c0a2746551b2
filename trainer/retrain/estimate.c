#include "trainer/retrain/estimate.h"

#include "trainer/cli/evaluation_output.h"
#include "trainer/retrain/gate.h"

static void print_estimate(const struct evaluation *evaluation, const json_t *report)
{
    json_int_t parted = json_integer_value(json_object_get(report, "parted"));

    if (evaluation->messages == 0) {
        printf("\nThere is too little mail%s to hold any out, so the model's quality is unknown.\n",
               json_integer_value(json_object_get(report, "unchecked")) > 0
                   ? " that someone has filed or read"
                   : "");
        return;
    }
    puts("\nOn held-out mail, judged by a model that had not seen it:");
    evaluation_print_summary(evaluation, stdout);
    printf("\nMeasured on this many messages, accuracy is known to about %.1f points.\n",
           100 * gate_uncertainty(json_object_get(report, "held_out")));
    if (parted > 0)
        printf("It may be too good: %" JSON_INTEGER_FORMAT
               " of them are from threads that were too long to hold out whole.\n",
               parted);
}

void estimate_take(const struct corpus *corpus, const struct fit_report *fitted, bool print,
                   json_t *report)
{
    struct evaluation *evaluation =
        evaluation_new((const char *const *)corpus->categories, corpus->category_count);

    for (size_t i = 0; i < fitted->held_out_count; i++)
        evaluation_add(evaluation, fitted->held_out[i]);
    evaluation_finish(evaluation);
    json_object_set_new(report, "held_out", evaluation_json(evaluation));
    if (print)
        print_estimate(evaluation, report);
    evaluation_free(&evaluation);
}
