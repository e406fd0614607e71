#include "core/pipeline/explanation_tables.h"

#include "core/io/text.h"
#include "core/pipeline/patch_facts.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

using Row = std::vector<ResultTable::Cell>;

constexpr double missing = SampleSummary::unknown;

ResultTable::Cell number(auto value) {
    return static_cast<double>(value);
}

ResultTable::Cell truth(bool value) {
    return value ? "true" : "false";
}

std::vector<LayerChoice> layerChoices(Measure measure, std::size_t layerCount) {
    std::vector<LayerChoice> choices;
    for (std::size_t layer = 0; layer < layerCount && isByLayer(measure); ++layer)
        choices.emplace_back(layer);
    choices.emplace_back();
    return choices;
}

ResultTable::Cell layerCell(Measure measure, LayerChoice layer) {
    if (!isByLayer(measure))
        return "";
    return layer ? number(*layer + 1) : "mean";
}

/// A row for each case, layer and subject, and a column for each of `measures`.
ResultTable measureTable(const CohortSummary& cohort,
                         const std::vector<std::string>& subjectColumns,
                         const std::vector<Measure>& measures) {
    const Measure kind = measures.front();
    const bool byLayer = isByLayer(kind);
    ResultTable table{{"case", "label"}, {}};
    if (byLayer)
        table.header.emplace_back("layer");
    table.header.append_range(subjectColumns);
    for (const Measure measure : measures)
        table.header.emplace_back(measureKey(measure));

    const std::vector<Subject> subjects = subjectsOf(kind, cohort.stains, cohort.layerCount);
    for (const CaseSummary& one : cohort.cases) {
        for (const LayerChoice layer : layerChoices(kind, cohort.layerCount)) {
            for (const Subject& subject : subjects) {
                if (std::isnan(one.measures.value(kind, subject, layer)))
                    continue;
                Row& row = table.rows.emplace_back(Row{one.id, one.label});
                if (byLayer)
                    row.push_back(layerCell(kind, layer));
                row.emplace_back(subject.name);
                if (kind == Measure::StainInteraction)
                    row.emplace_back(subject.partner);
                for (const Measure measure : measures)
                    row.emplace_back(one.measures.value(measure, subject, layer));
            }
        }
    }
    return table;
}

ExplanationTables measureTables(const CohortSummary& cohort) {
    using enum Measure;
    return {{"stains",
             measureTable(cohort, {"stain"},
                          {StainAttention, StainAttentionPerShare, StainEntropy, StainEvenness})},
            {"interactions", measureTable(cohort, {"stain", "partner"}, {StainInteraction})},
            {"layers", measureTable(cohort, {"layer"}, {LayerImportance})},
            {"edge-types", measureTable(cohort, {"edge_type"}, {EdgeTypeImportance})},
            {"nucleus-attention", measureTable(cohort, {"stain"}, {NucleusCount, NucleusFocus})}};
}

ResultTable verdictTable(const Analysis& analysis) {
    const Explanation& explanation = analysis.explanation;
    const std::string warnings = joined(analysis.warnings, " ");

    ResultTable table{{"case", "model", "class", "predicted", "probability", "lowest_fold",
                       "highest_fold", "warnings"},
                      {}};
    for (int i = 0; i < std::ssize(explanation.classes); ++i) {
        double lowest = missing;
        double highest = missing;
        for (const FoldExplanation& fold : explanation.folds) {
            lowest = std::fmin(lowest, fold.probabilities.at(i));
            highest = std::fmax(highest, fold.probabilities.at(i));
        }
        table.rows.push_back({analysis.caseId, analysis.modelName, explanation.classes[i],
                              truth(i == explanation.predictedClass),
                              number(explanation.probabilities[i]), lowest, highest, warnings});
    }
    return table;
}

ResultTable patchTable(const Analysis& analysis, const CaseSlides& slides) {
    const Explanation& explanation = analysis.explanation;
    ResultTable table{{"case", "patch", "slide", "stain", "x_px", "y_px", "side_px", "case_x_um",
                       "case_y_um", "attention", "contribution", "contribution_class"},
                      {}};
    if (explanation.ofNuclei)
        table.header[1] = "nucleus";
    for (std::size_t layer = 0; layer < explanation.layers.size(); ++layer)
        table.header.push_back(std::format("layer_{}_score", layer + 1));
    const std::string contributionClass =
        explanation.contribution.empty() ? "" : explanation.classes[explanation.contributionClass];

    for (std::size_t node = 0; node < analysis.patches.nodeCount(); ++node) {
        const auto of = [&](const std::vector<float>& values) {
            return values.empty() ? missing : values[node];
        };
        const auto [slideIndex, patchIndex] = analysis.patches.placeOf(node);
        const CaseSlide& slide = slides.slides.at(slideIndex);
        const SlideRect patch = analysis.patches.grids[slideIndex].patch(patchIndex);
        const CasePoint centre = slide.aligned && slide.alignment.doubt().empty()
                                     ? slide.alignment.toCase(patch.centre())
                                     : CasePoint{missing, missing};
        const SlidePoint place =
            explanation.ofNuclei ? patch.centre() : SlidePoint{patch.x, patch.y};
        Row row{analysis.caseId,
                number(node + 1),
                number(slideIndex + 1),
                slide.entry.stain,
                place.x,
                place.y,
                patch.width,
                centre.x,
                centre.y,
                of(explanation.attention),
                of(explanation.contribution),
                contributionClass};
        for (const LayerExplanation& layer : explanation.layers)
            row.emplace_back(of(layer.score));
        table.rows.push_back(std::move(row));
    }
    return table;
}

ResultTable neighbourTable(const Analysis& analysis) {
    const Explanation& explanation = analysis.explanation;
    ResultTable table{{"case", "nucleus", "neighbour", "coefficient"}, {}};
    for (const auto& [index, edge] : std::views::enumerate(explanation.edges))
        table.rows.push_back({analysis.caseId, number(edge.target + 1), number(edge.source + 1),
                              number(meanCoefficient(explanation, index))});
    return table;
}

ResultTable caseList(const CohortSummary& cohort) {
    ResultTable table{{"case", "label", "predicted", "probability", "folds", "left_out"}, {}};
    for (const CaseSummary& one : cohort.cases)
        table.rows.push_back({one.id, one.label, one.verdict.predictedClass,
                              one.verdict.probability,
                              cohort.folds == Folds::HeldOut ? "held out" : "all", ""});
    for (const std::string& id : cohort.notHeldOut)
        table.rows.push_back({id, "", "", missing, "", "No fold held it out."});
    for (const CohortSummary::Failure& failure : cohort.failures)
        table.rows.push_back({failure.id, "", "", missing, "", failure.cause});
    return table;
}

ResultTable statisticsTable(const CohortSummary& cohort) {
    ResultTable table{{"measure", "layer", "subject", "partner", "label", "n", "mean", "sd", "q1",
                       "median", "q3", "percent_above_first_label", "test", "statistic", "p",
                       "p_adjusted"},
                      {}};
    const std::vector<std::size_t> labels = comparedLabels(cohort);
    for (const Measure measure : allMeasures) {
        if (!cohort.has(measure))
            continue;
        for (const LayerChoice layer : layerChoices(measure, cohort.layerCount)) {
            for (const LabelComparison& one : compareLabels(cohort, measure, layer)) {
                for (const std::size_t label : labels) {
                    const SampleSummary& s = one.summaries[label];
                    table.rows.push_back(
                        {std::string(measureKey(measure)), layerCell(measure, layer),
                         one.subject.name, one.subject.partner, cohort.labels[label],
                         number(s.count), s.mean, s.sd, s.lowerQuartile, s.median, s.upperQuartile,
                         one.percentAbove(label, labels.front()), one.testName, one.test.statistic,
                         one.test.p, one.adjustedP});
                }
            }
        }
    }
    return table;
}

ExplanationTables finished(ExplanationTables tables, bool synthetic) {
    std::erase_if(tables, [](const auto& named) { return named.second.rows.empty(); });
    for (ResultTable& table : tables | std::views::values) {
        table.header.emplace_back("synthetic");
        for (Row& row : table.rows)
            row.push_back(truth(synthetic));
    }
    return tables;
}

} // namespace

ExplanationTables caseTables(const Analysis& analysis, const CaseSlides& slides,
                             const std::string& label) {
    CohortSummary alone;
    alone.add(CaseSummary::of(analysis, label));
    ExplanationTables tables = measureTables(alone);
    tables["verdict"] = verdictTable(analysis);
    tables[analysis.explanation.ofNuclei ? "nuclei" : "patches"] = patchTable(analysis, slides);
    if (analysis.explanation.ofNuclei)
        tables["neighbours"] = neighbourTable(analysis);
    return finished(std::move(tables), analysis.synthetic);
}

ExplanationTables cohortTables(const CohortSummary& cohort) {
    ExplanationTables tables = measureTables(cohort);
    tables["cases"] = caseList(cohort);
    tables["statistics"] = statisticsTable(cohort);
    return finished(std::move(tables), cohort.synthetic);
}

} // namespace stainscope
