#pragma once

#include "core/io/table.h"
#include "viz/charts/chart.h"
#include "viz/report/page_flow.h"
#include "viz/report/report.h"

#include <QCoreApplication>

#include <string>
#include <vector>

namespace stainscope {

constexpr QColor reportWarning{166, 68, 0};

/// A report while it is being written, with the parts that all reports have.
class ReportDraft : public PageFlow {
    Q_DECLARE_TR_FUNCTIONS(ReportDraft)

public:
    struct Cover {
        /// Such as "Case report".
        QString kind;
        /// Whom or what it is about.
        QString subject;
        QString summary;
        bool synthetic = false;
    };

    ReportDraft(const QPageSize& paper, Cover cover, Progress progress);

    /// Also keeps it for a bundle. `note` comes first.
    void picture(const std::string& name, const Figure& figure, const QString& note = {});
    /// Two to a row where they fit. A page may end between rows.
    void charts(const std::string& name, const std::vector<Chart>& charts,
                const QString& note = {});
    void resultTable(const ResultTable& cells);

    /// Ends it with the provenance, and gives each page its head and foot.
    Report finish(const Provenance& provenance);

private:
    [[nodiscard]] Figure framed(const Figure& body, std::size_t page, std::size_t count) const;
    void keep(const std::string& name, const Figure& figure, const QString& note);

    QSizeF page_;
    Cover cover_;
    Progress progress_;
    std::vector<std::pair<std::string, Figure>> figures_;
};

/// The sections about a case's readers and its tissue.
void addFindings(ReportDraft& draft, const CaseReport& content);
void addTissue(ReportDraft& draft, const CaseReport& content);
void addGraph(ReportDraft& draft, const CaseReport& content);

/// Those that the report numbers, in their order.
std::vector<Annotation> listedAnnotations(const Findings& findings);

inline QString text(const std::string& utf8) {
    return QString::fromStdString(utf8);
}

} // namespace stainscope
