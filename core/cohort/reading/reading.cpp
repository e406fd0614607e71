#include "core/cohort/reading/reading.h"

#include "core/cohort/format_version.h"
#include "core/io/text.h"

#include <QDateTime>

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

using nlohmann::json;

bool isPossible(const ScoreSheet& sheet, const std::string& itemName, double score) {
    const auto item = std::ranges::find(sheet.items, itemName, &ScoreItem::name);
    return item != sheet.items.end() && score >= item->lowest && score <= item->highest();
}

const std::string& titleOf(const FilledSheet& filled) {
    return filled.sheet.title;
}

Reading readingFromJson(const json& stored, const std::filesystem::path& source) {
    Reading reading{.reader = stored.at("reader"),
                    .time = stored.at("time"),
                    .blind = stored.at("blind"),
                    .sawLabel = stored.at("saw_label"),
                    .assessment = assessmentFromJson(stored, source)};
    if (trimmed(reading.reader).empty() ||
        !QDateTime::fromString(QString::fromStdString(reading.time), Qt::ISODate).isValid())
        throw Error("{} is damaged: a reading lacks its reader or its time.", source.string());
    return reading;
}

} // namespace

const FilledSheet* Assessment::find(const std::string& sheetTitle) const {
    const auto found = std::ranges::find(sheets, sheetTitle, titleOf);
    return found == sheets.end() ? nullptr : &*found;
}

void Assessment::setScore(const ScoreSheet& sheet, const std::string& item,
                          std::optional<int> score) {
    const auto found = std::ranges::find(sheets, sheet.title, titleOf);
    if (!score) {
        if (found != sheets.end() && found->scores.erase(item) > 0 && found->scores.empty())
            sheets.erase(found);
        return;
    }
    if (!isPossible(found == sheets.end() ? sheet : found->sheet, item, *score))
        throw Error(R"(The sheet "{}" has no score {} for "{}".)", sheet.title, *score, item);
    (found == sheets.end() ? sheets.emplace_back(sheet) : *found).scores[item] = *score;
}

Assessment ReaderRecord::current() const {
    return draft.value_or(readings.empty() ? Assessment() : readings.back().assessment);
}

void ReaderRecord::changeDraft(const std::function<void(Assessment&)>& change) {
    Assessment changed = current();
    change(changed);
    draft.reset();
    if (changed != current())
        draft = std::move(changed);
}

const Reading* ReaderRecord::blindReading() const {
    const Reading* last = nullptr;
    for (const Reading& reading : readings) {
        if (!reading.blind || reading.sawLabel != readings.front().sawLabel)
            break;
        last = &reading;
    }
    return last;
}

bool isSameReader(const std::string& first, const std::string& second) {
    return first == second || folded(trimmed(first)) == folded(trimmed(second));
}

std::string describeBlindness(const Reading& reading) {
    if (!reading.blind)
        return "Not blind";
    return reading.sawLabel ? "Blind to the model, label seen" : "Blind";
}

json toJson(const Assessment& assessment) {
    json sheets = json::array();
    for (const FilledSheet& filled : assessment.sheets)
        sheets.push_back({{"sheet", toJson(filled.sheet)}, {"scores", filled.scores}});
    return {
        {"diagnosis", assessment.diagnosis}, {"comment", assessment.comment}, {"sheets", sheets}};
}

Assessment assessmentFromJson(const json& stored, const std::filesystem::path& source) {
    Assessment assessment{.diagnosis = stored.at("diagnosis"), .comment = stored.at("comment")};
    for (const json& filled : stored.at("sheets")) {
        const ScoreSheet sheet = sheetFromJson(filled.at("sheet"), source);
        for (const auto& [item, score] : filled.at("scores").items()) {
            if (!score.is_number_integer() || !isPossible(sheet, item, score.get<double>()))
                throw Error("{} is damaged: its score for \"{}\" is not on the sheet.",
                            source.string(), item);
            assessment.setScore(sheet, item, score.get<int>());
        }
    }
    return assessment;
}

json readingsToJson(const std::vector<Reading>& readings) {
    json list = json::array();
    for (const Reading& reading : readings) {
        list.push_back(toJson(reading.assessment));
        list.back().update({{"reader", reading.reader},
                            {"time", reading.time},
                            {"blind", reading.blind},
                            {"saw_label", reading.sawLabel}});
    }
    return {{"format_version", readingFormatVersion}, {"readings", list}};
}

std::vector<Reading> readingsFromJson(const json& stored, const std::filesystem::path& source) {
    const auto read = [&](const json& document) {
        std::vector<Reading> readings;
        for (const json& reading : document.at("readings"))
            readings.push_back(readingFromJson(reading, source));
        return readings;
    };
    return readVersioned(source, stored, read, readingFormatVersion);
}

} // namespace stainscope
