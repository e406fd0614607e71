#pragma once

#include "core/cohort/project.h"

#include <QHash>
#include <QSet>
#include <QString>

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace stainscope {

/// What a project knows that could tell a patient, and how to find it in people's text, where case
/// and punctuation vary: `S24-1234` is also `s24 1234` and `S241234`.
class Identifiers {
public:
    Identifiers(const Project& project,
                const std::function<std::string(const std::string& caseId)>& pseudonymOf);

    /// Takes time in proportion to the text, however many cases there are.
    [[nodiscard]] std::string replacedIn(std::string_view text) const;

private:
    void addCase(const Case& entry, const QString& pseudonym);
    void addFolders(const Project& project);
    /// Unless it is an everyday word or number.
    bool add(const QString& term, const QString& replacement);
    [[nodiscard]] QString withoutTerms(const QString& text) const;

    /// The project's stains and labels, which a report cannot do without.
    QSet<QString> vocabulary_;
    /// By plain form: folded, with one space for each run of punctuation.
    QHash<QString, QString> replacements_;
    std::set<qsizetype, std::greater<>> lengths_;
};

} // namespace stainscope
