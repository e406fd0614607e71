#include "core/cohort/file_naming.h"

#include "core/base/error.h"
#include "core/cohort/stain_names.h"
#include "core/io/text.h"

#include <algorithm>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

fs::path withoutExtension(fs::path file) {
    file.replace_extension();
    if (folded(file.extension().string()) == ".ome")
        file.replace_extension();
    return file;
}

/// The parts before and after the last underscore. The first is empty if there is none.
std::pair<std::string, std::string> splitLast(const std::string& name) {
    const auto cut = name.rfind('_');
    if (cut == std::string::npos)
        return {"", name};
    return {name.substr(0, cut), name.substr(cut + 1)};
}

bool isNumber(const std::string& text) {
    return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// `PATIENT_STAIN`, where a common stain may hold an underscore (`H_E`) or be numbered (`CD3_2`).
std::pair<std::string, std::string> splitStain(const std::string& name) {
    const auto [rest, last] = splitLast(name);
    const auto [start, beforeLast] = splitLast(rest);
    if (isNumber(last) && isCommonStain(beforeLast))
        return {start, beforeLast};
    if (!rest.empty() && isCommonStain(beforeLast + last))
        return {start, beforeLast + last};
    return {rest, last};
}

SlideName readFlat(const std::string& name) {
    const auto [patient, stain] = splitStain(name);
    if (patient.empty() || isNumber(stain))
        return {name, haematoxylinEosin};
    return {patient, stain};
}

SlideName readNested(const fs::path& file) {
    const std::string folder = file.parent_path().filename().string();
    const std::string name = file.filename().string();
    if (folded(name) == folded(folder))
        return {folder, haematoxylinEosin};
    const auto [prefix, stain] = splitStain(name);
    if (prefix.empty() || folded(prefix) == folded(folder))
        return {folder, stain};
    if (isCommonStain(stain) && !isCommonStain(prefix))
        throw Error("{} may belong to patient \"{}\" or \"{}\". Say which with the pattern "
                    "{{patient}}/*_{{stain}} or {{patient}}_{{stain}}.",
                    file.generic_string(), folder, prefix);
    return {folder, name};
}

} // namespace

FileNaming::FileNaming(const std::string& pattern) {
    if (pattern.empty())
        return;
    QString expression = QRegularExpression::escape(QString::fromStdString(pattern));
    expression.replace(R"(\{patient\})", "(?<patient>[^/]+)")
        .replace(R"(\{stain\})", "(?<stain>[^/]+)")
        .replace(R"(\*)", "[^/]*");
    pattern_.emplace("(?:^|/)" + expression + "$", QRegularExpression::CaseInsensitiveOption);
    if (!pattern.contains("{patient}") || !pattern_->isValid())
        throw Error("The pattern \"{}\" must hold {{patient}} once, and {{stain}} at most once.",
                    pattern);
}

std::optional<SlideName> FileNaming::read(const fs::path& file) const {
    const fs::path bare = withoutExtension(file);
    SlideName name;
    if (pattern_) {
        auto match = pattern_->match(QString::fromStdString(bare.generic_string()));
        if (!match.hasMatch())
            match = pattern_->match(QString::fromStdString(file.generic_string()));
        if (!match.hasMatch())
            return std::nullopt;
        name = {match.captured("patient").toStdString(), match.hasCaptured("stain")
                                                             ? match.captured("stain").toStdString()
                                                             : haematoxylinEosin};
    } else {
        name = bare.has_parent_path() ? readNested(bare) : readFlat(bare.string());
    }
    return SlideName{trimmed(name.patient), usualStainName(name.stain)};
}

} // namespace stainscope
