#include "viz/report/report.h"

#include "viz/figures/save_figure.h"

#include <QLocale>

namespace stainscope {

QPageSize usualPaper() {
    const QLocale::Territory territory = QLocale::system().territory();
    const bool isLetter = territory == QLocale::UnitedStates || territory == QLocale::Canada;
    return isLetter ? QPageSize::Letter : QPageSize::A4;
}

std::string reportPdf(const Report& report, const Progress& progress) {
    return encodePdf(report.pages, report.title, progress);
}

std::string caseBundle(const CaseReport& content, const QPageSize& paper,
                       const Progress& progress) {
    constexpr int bundleDpi = 200;
    const Report report = layOutReport(content, paper, progress.slice(0, 0.1));
    std::vector<std::pair<std::string, std::string>> pictures;
    for (const auto& [name, figure] : report.figures) {
        progress.slice(0.1, 0.7)
            .step(pictures.size(), report.figures.size())
            .report(0, "Drawing figures");
        pictures.emplace_back(name, encodeFigure(name + ".png", figure, bundleDpi));
    }
    return packCaseBundle(content, reportPdf(report, progress.slice(0.7, 1)), std::move(pictures));
}

} // namespace stainscope
