#include "core/cohort/pseudonyms.h"

#include "core/base/error.h"
#include "core/cohort/file_lock.h"
#include "core/cohort/format_version.h"
#include "core/cohort/identifiers.h"
#include "core/cohort/reader_name.h"
#include "core/io/files.h"

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <map>

namespace stainscope {
namespace {

constexpr int keyBytes = 32;

void makeKey(const std::filesystem::path& file) {
    const FileLock lock(file);
    if (std::filesystem::exists(file))
        return;
    std::array<quint32, keyBytes / 4> key{};
    QRandomGenerator::system()->generate(key.begin(), key.end());
    const QByteArray bytes(reinterpret_cast<const char*>(key.data()), keyBytes);
    writeJson(file, {{"format_version", formatVersion}, {"key", bytes.toHex().toStdString()}});
}

QByteArray keyOf(const Project& project) {
    const std::filesystem::path file = project.folder / "pseudonym-key.json";
    if (!std::filesystem::exists(file))
        makeKey(file);
    const std::string hex = readVersioned(file, readJson(file), [](const nlohmann::json& stored) {
        return stored.at("key").get<std::string>();
    });
    QByteArray key = QByteArray::fromHex(QByteArray::fromStdString(hex));
    if (key.size() != keyBytes)
        throw Error("{} is damaged. Restore it from a backup: a new key gives new pseudonyms.",
                    file.string());
    return key;
}

/// A window that reads blind withholds the label table's columns, and they may name the patient.
Project withAllColumns(Project project) {
    if (!isProject(project.folder))
        return project;
    std::map<std::string, Case> stored;
    for (Case& entry : loadProject(project.folder).cases)
        stored.emplace(entry.id, entry);
    for (Case& entry : project.cases)
        entry.columns.merge(stored[entry.id].columns);
    return project;
}

std::string pseudonym(const QByteArray& key, std::string_view caseId) {
    // Crockford's alphabet has no letters that are mistaken for digits.
    constexpr std::string_view alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    auto bits = qFromBigEndian<quint64>(
        QMessageAuthenticationCode::hash(caseId, key, QCryptographicHash::Sha256).constData());
    std::string name = "PS-####-####";
    for (char& place : name) {
        if (place == '#') {
            place = alphabet[bits % alphabet.size()];
            bits /= alphabet.size();
        }
    }
    return name;
}

} // namespace

struct Anonymiser::State {
    QByteArray key;
    Identifiers identifiers;
};

Anonymiser::Anonymiser(const Project& project, Naming naming) {
    if (naming == Naming::RealIds)
        return;
    const QByteArray key = keyOf(project);
    state_ = std::make_shared<State>(
        key, Identifiers(withAllColumns(project),
                         [&](const std::string& id) { return pseudonym(key, id); }));
}

std::string Anonymiser::caseName(const std::string& caseId) const {
    return state_ ? pseudonym(state_->key, caseId) : caseId;
}

std::string Anonymiser::fileName(const std::string& caseId, std::string_view rest) const {
    // Apart, or the whole of `_CD3.h5` would be taken for a slide's name and removed.
    const std::size_t dot = std::min(rest.rfind('.'), rest.size());
    return safeFileName(caseName(caseId) + scrubbed(rest.substr(0, dot)).append(rest.substr(dot)));
}

std::string Anonymiser::scrubbed(std::string_view text) const {
    return state_ ? state_->identifiers.replacedIn(text) : std::string(text);
}

ResultTable Anonymiser::scrubbed(ResultTable table) const {
    if (!state_)
        return table;
    const std::size_t caseColumn = std::ranges::find(table.header, "case") - table.header.begin();
    const auto cleaned = [this](const std::string& title, const std::string& text) {
        if (title == "case")
            return caseName(text);
        if (title == "reader")
            return exportedReaderName(text, *this);
        return title == "time" ? text : scrubbed(text);
    };
    // A long table repeats few texts.
    std::map<std::pair<std::size_t, std::string>, std::string> known;
    for (auto& row : table.rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (auto* text = std::get_if<std::string>(&row[column]); text && !text->empty()) {
                const auto [entry, isNew] = known.try_emplace({column, *text});
                if (isNew)
                    entry->second = cleaned(table.header.at(column), *text);
                *text = entry->second;
            }
        }
    }
    if (caseColumn < table.header.size())
        std::ranges::stable_sort(table.rows, {},
                                 [&](const auto& row) -> auto& { return row.at(caseColumn); });
    return table;
}

std::optional<std::string> caseOfPseudonym(const Project& project, std::string_view name) {
    const auto bare = [](std::string_view text) {
        static const QRegularExpression punctuation("[^0-9A-Z]");
        return QString::fromUtf8(text).toUpper().remove(punctuation);
    };
    const QByteArray key = keyOf(project);
    const QString wanted = bare(name);
    for (const Case& entry : project.cases)
        if (bare(pseudonym(key, entry.id)) == wanted)
            return entry.id;
    return std::nullopt;
}

} // namespace stainscope
