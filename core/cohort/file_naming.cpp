#include "core/cohort/file_naming.h"

#include "core/base/error.h"
#include "core/cohort/stain_names.h"
#include "core/io/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view separators = "_- ";

[[noreturn]] void askForPattern(const std::string& doubt, std::string_view patterns) {
    throw Error("{} Say how the files are named with a pattern, such as {}.", doubt, patterns);
}

/// Also without the ` (1)` that file managers add to a second copy.
fs::path withoutExtension(const fs::path& file) {
    static const QRegularExpression ending(R"(( \(\d+\))?(\.ome)?\.\w+$)",
                                           QRegularExpression::CaseInsensitiveOption);
    return QString::fromStdString(file.generic_string()).remove(ending).toStdString();
}

/// `name` without the number of a second slide, as in `CD3_2`.
std::string withoutSlideNumber(const std::string& name) {
    static const QRegularExpression number(R"([_-][1-9]\d?$)");
    return QString::fromStdString(name).remove(number).toStdString();
}

/// Splits off a common stain at the end, however that is spelt.
std::optional<SlideName> endingInCommonStain(const std::string& name) {
    for (std::size_t cut = name.size(); cut-- > 1;)
        if (separators.contains(name[cut]) && isCommonStain(name.substr(cut + 1)) &&
            (name[cut] == '_' || !couldBeAnId(name.substr(cut + 1))))
            return SlideName{name.substr(0, cut), name.substr(cut + 1)};
    return std::nullopt;
}

/// Reads `PATIENT_STAIN` and `PATIENT/STAIN`.
class UsualNaming {
public:
    explicit UsualNaming(const std::vector<fs::path>& files) {
        for (const fs::path& file : files)
            bareNames_.insert(withoutExtension(file));
    }

    [[nodiscard]] SlideName read(const fs::path& file) const {
        const fs::path bare = withoutExtension(file);
        std::string name = bare.filename().string();
        if (const std::string first = withoutSlideNumber(name);
            !isCommonStain(name) && !endingInCommonStain(name) &&
            (isCommonStain(first) || endingInCommonStain(first) ||
             bareNames_.contains(bare.parent_path() / first)))
            name = first;
        return bare.has_parent_path() ? readNested(file, name) : readFlat(file, name);
    }

private:
    static SlideName readFlat(const fs::path& file, const std::string& name) {
        if (const auto known = endingInCommonStain(name))
            return *known;
        for (const QString& part : QString::fromStdString(name).split('_'))
            if (isCommonStain(part.toStdString()) && !couldBeAnId(part.toStdString()))
                askForPattern(std::format("It is not clear whose slide {} is.", file.string()),
                              "{patient}_{stain}_* or {stain}_{patient}");
        const auto cut = name.rfind('_');
        if (cut == std::string::npos || cut == 0 ||
            name.find_first_not_of("0123456789", cut + 1) == std::string::npos)
            return {name, haematoxylinEosin};
        return {name.substr(0, cut), name.substr(cut + 1)};
    }

    static SlideName readNested(const fs::path& file, const std::string& name) {
        const std::string folder = file.parent_path().filename().string();
        if (isCommonStain(folder) && !couldBeAnId(folder))
            askForPattern(std::format("The folder of {} is named after a stain.", file.string()),
                          "{stain}/{patient}");
        if (folded(name) == folded(folder))
            return {folder, haematoxylinEosin};
        if (name.size() > folder.size() && separators.contains(name[folder.size()]) &&
            folded(name.substr(0, folder.size())) == folded(folder))
            return {folder, name.substr(folder.size() + 1)};
        // As part of a stain's name, the ID would get into figures and models.
        if (const std::size_t cut = name.size() - folder.size() - 1;
            name.size() > folder.size() + 1 && separators.contains(name[cut]) &&
            folded(name.substr(cut + 1)) == folded(folder))
            return {folder, name.substr(0, cut)};
        if (const auto other = endingInCommonStain(name); other && !isCommonStain(name))
            askForPattern(std::format(R"({} may belong to patient "{}" or "{}".)", file.string(),
                                      folder, other->patient),
                          "{patient}/*_{stain} or {patient}_{stain}");
        return {folder, name};
    }

    std::set<fs::path> bareNames_;
};

/// A folder or prefix such as `benign` looks like a patient until all its files are seen together.
void checkPatients(const std::vector<fs::path>& files,
                   const std::vector<std::optional<SlideName>>& names) {
    constexpr std::size_t maxUnknownStains = 12;
    std::map<std::string, fs::path> folderOf;
    std::map<std::string, std::set<std::string>> stainsOf;
    std::map<std::string, std::size_t> patientsWith;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const auto& [patient, stain] = *names[index];
        const fs::path folder = files[index].parent_path();
        if (const auto first = folderOf.emplace(folded(patient), folder).first;
            !folder.empty() && !first->second.empty() && first->second != folder)
            throw Error("{} and {} may be one patient or two. Rename one, or join them with the "
                        "pattern {{patient}}/{{stain}}.",
                        first->second.string(), folder.string());
        if (stainsOf[patient].insert(stain).second)
            ++patientsWith[stain];
    }
    for (const auto& [patient, stains] : stainsOf) {
        const auto recurs = [&](const std::string& stain) { return patientsWith[stain] > 1; };
        if (stains.size() > 1 && std::ranges::none_of(stains, isCommonStain) &&
            (stains.size() > maxUnknownStains || std::ranges::none_of(stains, recurs)))
            askForPattern(
                std::format(R"(Is "{}" one patient, with stains such as "{}"?)", patient,
                            *stains.begin()),
                "{patient} (one H&E slide a file), {patient}_{stain} or {patient}/{stain}");
    }
}

class PatternNaming {
public:
    explicit PatternNaming(const std::string& pattern)
        : longPatient_(expression(pattern, "+")), shortPatient_(expression(pattern, "+?")),
          hasWildcard_(pattern.contains('*')) {
        if (!pattern.contains("{patient}") || !longPatient_.isValid())
            throw Error(
                "The pattern \"{}\" must hold {{patient}} once, and {{stain}} at most once.",
                pattern);
    }

    [[nodiscard]] std::optional<SlideName> read(const fs::path& file) const {
        auto longer = match(longPatient_, file);
        auto shorter = match(shortPatient_, file);
        if (longer == shorter || !hasWildcard_)
            return longer;
        if (const bool isLonger = isCommonStain(longer->stain);
            isLonger != isCommonStain(shorter->stain))
            return isLonger ? longer : shorter;
        throw Error(R"(By the pattern, {} may belong to patient "{}" or "{}".)", file.string(),
                    longer->patient, shorter->patient);
    }

private:
    static QRegularExpression expression(const std::string& pattern, const QString& repeat) {
        QString text = QRegularExpression::escape(QString::fromStdString(pattern));
        text.replace(R"(\{patient\})", "(?<patient>[^/]" + repeat + ')')
            .replace(R"(\{stain\})", "(?<stain>[^/]+?)")
            .replace(R"(\*)", "[^/]*");
        return QRegularExpression("(?:^|/)" + text + '$',
                                  QRegularExpression::CaseInsensitiveOption);
    }

    static std::optional<SlideName> match(const QRegularExpression& pattern, const fs::path& file) {
        for (const fs::path& form : {withoutExtension(file), file})
            if (const auto found = pattern.match(QString::fromStdString(form.generic_string()));
                found.hasMatch())
                return SlideName{found.captured("patient").toStdString(),
                                 found.hasCaptured("stain") ? found.captured("stain").toStdString()
                                                            : haematoxylinEosin};
        return std::nullopt;
    }

    QRegularExpression longPatient_;
    QRegularExpression shortPatient_;
    bool hasWildcard_;
};

std::vector<std::optional<SlideName>> readAll(const auto& naming,
                                              const std::vector<fs::path>& files) {
    std::vector<std::optional<SlideName>> names;
    for (const fs::path& file : files)
        if (auto& name = names.emplace_back(naming.read(file)))
            name = {trimmed(name->patient), usualStainName(name->stain)};
    return names;
}

} // namespace

std::vector<std::optional<SlideName>> nameSlides(const std::vector<fs::path>& files,
                                                 const std::string& pattern) {
    if (!pattern.empty())
        return readAll(PatternNaming(pattern), files);
    auto names = readAll(UsualNaming(files), files);
    checkPatients(files, names);
    return names;
}

} // namespace stainscope
