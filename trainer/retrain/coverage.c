#include "trainer/retrain/coverage.h"

json_t *coverage_at(const struct model *model, enum method method, double precision)
{
    struct precision_point point;
    bool reached = model_precision_point(model, method, precision, &point);

    return json_pack("{sf sf so}", "precision", precision, "coverage", point.coverage,
                     "min_confidence", reached ? json_real(point.min_confidence) : json_null());
}

void coverage_print(const json_t *coverage)
{
    const json_t *confidence = json_object_get(coverage, "min_confidence");

    printf("At %g%% precision: ", 100 * json_real_value(json_object_get(coverage, "precision")));
    if (json_is_null(confidence))
        puts("no mail is tagged, as held-out mail did not reach it");
    else
        printf("%.1f%% of mail is tagged, from confidence %.2f up\n",
               100 * json_real_value(json_object_get(coverage, "coverage")),
               json_real_value(confidence));
}
