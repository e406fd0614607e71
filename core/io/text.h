#pragma once

#include <QString>

#include <string>
#include <string_view>
#include <utility>

namespace stainscope {

inline std::string trimmed(std::string_view text) {
    return QString::fromUtf8(text).trimmed().toStdString();
}

/// Equal for texts that differ only in letter case, or in how their accents are encoded.
inline std::string folded(std::string_view text) {
    return QString::fromUtf8(text)
        .normalized(QString::NormalizationForm_C)
        .toCaseFolded()
        .toStdString();
}

std::string joined(auto&& texts, std::string_view separator = ", ") {
    std::string whole;
    std::string_view before;
    for (const auto& text : texts)
        whole.append(std::exchange(before, separator)).append(text);
    return whole;
}

} // namespace stainscope
