#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/cohort/pseudonyms.h"
#include "core/cohort/reading/reading_store.h"
#include "core/cohort/reading/reading_table.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/reader_agreement.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace stainscope::cli {
namespace {

using nlohmann::json;

struct ReadingOptions {
    std::string project;
    std::string model;
    std::string csv;
    Naming naming = Naming::Pseudonyms;
};

json toJson(const std::vector<ReaderRecord>& records) {
    json all = json::array();
    for (const ReaderRecord& record : records) {
        json stored = readingsToJson(record.readings);
        for (int amendment = 0; json& reading : stored["readings"]) {
            reading.update({{"case", record.caseId}, {"amendment", amendment++}});
            all.push_back(std::move(reading));
        }
    }
    return all;
}

std::vector<std::string> disagreeingCases(const Agreement& group) {
    std::vector<std::string> ids;
    for (const Agreement::Pair& pair : group.pairs) {
        if (pair.read != pair.predicted)
            ids.push_back(pair.caseId);
    }
    return ids;
}

json toJson(const Agreement& group) {
    const Kappa kappa = group.kappa();
    return {{"reader", group.reader},   {"condition", group.condition},
            {"cases", kappa.count},     {"agreed", kappa.agreed},
            {"kappa", kappa.value},     {"low", kappa.low},
            {"high", kappa.high},       {"categories", group.categories},
            {"counts", group.counts()}, {"disagreeing", disagreeingCases(group)}};
}

/// A comment may have several lines, and a row on the terminal has one.
ResultTable inSingleLines(ResultTable table) {
    for (auto& row : table.rows) {
        for (ResultTable::Cell& cell : row) {
            if (auto* text = std::get_if<std::string>(&cell))
                *text = QString::fromStdString(*text).simplified().toStdString();
        }
    }
    return table;
}

void print(const Agreement& group) {
    std::cout << std::format("\n{}. {}. {}\n{}", group.reader, group.condition,
                             describeKappa(group.kappa()), toText(countsTable(group)));
    if (const auto ids = disagreeingCases(group); !ids.empty())
        std::cout << "Disagreeing: " << joined(ids) << '\n';
}

void listReadings(Program& program, const ReadingOptions& options) {
    const Project project = loadProject(options.project);
    auto [records, problems] = loadReaderRecords(project);
    const ResultTable table = readingsTable(records);
    json result{{"readings", toJson(records)}};

    ReaderAgreement agreement;
    if (!options.model.empty()) {
        agreement = measureReaderAgreement(project, options.model, records, program.runtime(),
                                           program.console.progress());
        result["agreement"] = json::array();
        for (const Agreement& group : agreement.groups)
            result["agreement"].push_back(toJson(group));
        result["not_held_out"] = agreement.notHeldOut;
        problems.append_range(agreement.failures);
    }
    if (!options.csv.empty())
        writeFile(options.csv, toCsv(Anonymiser(project, options.naming).scrubbed(table)));

    program.console.result(result, inSingleLines(table));
    if (!program.console.json)
        std::ranges::for_each(agreement.groups, print);
    if (const std::string caveats = agreement.caveats(); !caveats.empty())
        program.console.message(caveats);
    for (const std::string& problem : problems)
        program.console.message(problem);
    program.someCaseFailed = !problems.empty();
}

} // namespace

void addReadingCommands(Program& program) {
    const auto options = std::make_shared<ReadingOptions>();
    auto* command =
        program.app.add_subcommand("readings", "List readings, and their agreement with a model");
    command->add_option("PROJECT", options->project)->required();
    command->add_option("--model", options->model, "Also give each reader's kappa against it");
    command->add_option("--csv", options->csv, "Also save the table of readings to this file");
    addNamingOption(*command, options->naming);
    command->callback([&program, options] { listReadings(program, *options); });
}

} // namespace stainscope::cli
