#include "core/cohort/stain_names.h"

#include "core/io/text.h"

#include <QRegularExpression>

#include <array>
#include <map>
#include <optional>

namespace stainscope {
namespace {

std::optional<std::string> commonName(std::string_view name) {
    static constexpr std::array names{
        haematoxylinEosin, "Ki67", "PAS", "PD-L1", "PD-1", "HER2", "p16", "p53", "SMA",
        "FOXP3",           "PanCK"};
    static const QRegularExpression marker(R"(\A(cd|ck)(\d{1,3}[a-z]?)\z)");

    static const auto byKey = [] {
        std::map<std::string, std::string> table;
        for (const char* common : names)
            table.emplace(stainKey(common), common);
        return table;
    }();

    const std::string key = stainKey(name);
    if (const auto found = byKey.find(key); found != byKey.end())
        return found->second;
    if (const auto match = marker.match(QString::fromStdString(key)); match.hasMatch())
        return (match.captured(1).toUpper() + match.captured(2)).toStdString();
    return std::nullopt;
}

} // namespace

std::string stainKey(std::string_view name) {
    // Punctuation between digits counts: CK5/6 is not CK56.
    static const QRegularExpression betweenDigits(R"((?<=\d)[^\p{L}\p{N}]+(?=\d))");
    static const QRegularExpression elsewhere(R"((?<!\d)[^\p{L}\p{N}]|[^\p{L}\p{N}](?!\d))");
    const auto key =
        QString::fromStdString(folded(name)).replace(betweenDigits, "-").remove(elsewhere);
    return key == "hne" || key == "hande" ? "he" : key.toStdString();
}

bool isCommonStain(std::string_view name) {
    return commonName(name).has_value();
}

bool couldBeAnId(std::string_view name) {
    const std::string key = stainKey(name);
    return key == "p16" || key == "p53";
}

std::string usualStainName(std::string_view name) {
    return commonName(name).value_or(trimmed(name));
}

} // namespace stainscope
