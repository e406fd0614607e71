#include "core/cohort/stain_names.h"

#include "core/io/text.h"

#include <QRegularExpression>

#include <array>
#include <optional>

namespace stainscope {
namespace {

std::optional<std::string> commonName(std::string_view name) {
    static constexpr std::array names{
        haematoxylinEosin, "Ki67", "PAS", "PD-L1", "PD-1", "HER2", "p16", "p53", "SMA",
        "FOXP3",           "PanCK"};
    static const QRegularExpression marker(R"(\A(cd|ck)(\d{1,3}[a-z]?)\z)");

    const std::string key = stainKey(name);
    for (const char* common : names)
        if (key == stainKey(common))
            return common;
    if (const auto match = marker.match(QString::fromStdString(key)); match.hasMatch())
        return (match.captured(1).toUpper() + match.captured(2)).toStdString();
    return std::nullopt;
}

} // namespace

std::string stainKey(std::string_view name) {
    auto key = QString::fromStdString(folded(name));
    key.removeIf([](QChar c) { return !c.isLetterOrNumber(); });
    return key == "hne" || key == "hande" ? "he" : key.toStdString();
}

bool isCommonStain(std::string_view name) {
    return commonName(name).has_value();
}

std::string usualStainName(std::string_view name) {
    return commonName(name).value_or(trimmed(name));
}

} // namespace stainscope
