#include "viz/report/report_draft.h"

#include "core/io/text.h"
#include "core/slide/slide.h"
#include "viz/charts/measure_charts.h"
#include "viz/charts/paint_chart.h"
#include "viz/figures/plain_text.h"

#include <QFontMetricsF>
#include <QRegularExpression>
#include <QThread>

#include <algorithm>
#include <chrono>
#include <future>
#include <memory>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

/// Labels of charts and panes, which are 12 points high, come out at 8 pt.
constexpr double pointsPerInch = 108;
constexpr QMarginsF margins(76, 92, 76, 92);

QSizeF sizeOf(const QPageSize& paper) {
    return paper.size(QPageSize::Millimeter) / 25.4 * pointsPerInch;
}

/// A window that is closing no longer runs its event loop, but it cancels the job first.
Figure recordedOnApplicationThread(const Figure& figure, const Progress& progress) {
    if (QThread::isMainThread())
        return recorded(figure);
    const auto task =
        std::make_shared<std::packaged_task<Figure()>>([figure] { return recorded(figure); });
    std::future<Figure> result = task->get_future();
    QMetaObject::invokeMethod(QCoreApplication::instance(), [task] { (*task)(); });
    while (result.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
        progress.throwIfCancelled();
    return result.get();
}

/// "graph neighbours 7, width 32, …"
QString settingsText(const ModelCard& card) {
    nlohmann::json settings = card.settings;
    settings.erase("architecture");
    settings.erase("preset");
    if (!nn::usesNuclei(card.settings.architecture))
        settings.erase("nuclei");
    QStringList parts;
    const nlohmann::json flat = settings.flatten();
    for (const auto& [key, value] : flat.items()) {
        static const QRegularExpression breaks("/|(?=[A-Z])");
        parts << (text(key).split(breaks, Qt::SkipEmptyParts) << text(value.dump()).remove('"'))
                     .join(u'\u00a0')
                     .toLower();
    }
    return parts.join(", ");
}

std::vector<QStringList> modelRows(const Provenance::Model& model, double minTissueShare) {
    const ModelCard& card = model.card;
    const auto known = nn::architectures();
    const auto architecture =
        std::ranges::find(known, card.settings.architecture, &nn::Choice::name);
    std::vector<QStringList> rows{
        {ReportDraft::tr("Model"), text(model.name)},
        {ReportDraft::tr("Architecture"),
         ReportDraft::tr("%1, preset %2; networks: %3")
             .arg(text(architecture == known.end() ? card.settings.architecture
                                                   : architecture->title),
                  text(card.settings.preset), QString::number(card.foldCount))},
        {ReportDraft::tr("Classes"), text(joined(card.task.classes))},
        {ReportDraft::tr("Its cohort"),
         card.imported    ? ReportDraft::tr("Unknown: it was imported from a checkpoint")
         : card.synthetic ? ReportDraft::tr("%1 synthetic cases").arg(card.cohort.size())
                          : ReportDraft::tr("%1 cases").arg(card.cohort.size())},
        {ReportDraft::tr("Checksum"), text(model.checksum)}};
    if (card.encoder.empty()) {
        rows.push_back({ReportDraft::tr("Encoder"),
                        ReportDraft::tr("None: the model reads the pixels around nuclei")});
    } else {
        rows.push_back({ReportDraft::tr("Encoder"), text(card.encoder)});
        rows.push_back({ReportDraft::tr("Patches"),
                        ReportDraft::tr("%1 px at %2 µm/px, with at least %3% tissue")
                            .arg(patchPixels)
                            .arg(card.patchMpp, 0, 'g', 3)
                            .arg(100 * minTissueShare)});
    }
    rows.push_back(
        {ReportDraft::tr("Settings"),
         settingsText(card) + ReportDraft::tr(" (each architecture uses those that apply to it)")});
    return rows;
}

} // namespace

ReportDraft::ReportDraft(const QPageSize& paper, Cover cover, Progress progress)
    : PageFlow(sizeOf(paper).shrunkBy(margins)), page_(sizeOf(paper)), cover_(std::move(cover)),
      progress_(std::move(progress)) {
    paragraph(cover_.subject, {28, true});
    paragraph(cover_.summary, {13, false, faintText.colour});
    if (!cover_.synthetic)
        return;
    const Figure words = textLine(syntheticNote(), {13, true, reportWarning});
    figure(composed({width(), 33},
                    {{{}, filledBox({width(), 33}, {253, 241, 227})}, {{13, 7}, words}}));
}

void ReportDraft::keep(const std::string& name, const Figure& figure, const QString& note) {
    const QString whole = cover_.synthetic ? note + ' ' + syntheticNote() : note;
    figures_.emplace_back(name, captioned(figure, {}, whole.trimmed()));
}

void ReportDraft::picture(const std::string& name, const Figure& figure, const QString& note) {
    lead(note);
    PageFlow::figure(figure);
    keep(name, figure, note);
}

void ReportDraft::charts(const std::string& name, const std::vector<Chart>& charts,
                         const QString& note) {
    if (charts.empty())
        return;
    lead(note);
    const double half = width() / 2 - 5;
    const bool arePaired = std::ranges::all_of(charts, [&](const Chart& chart) {
        return chartFigure(chart).atWidth(half).size.width() <= half + 1;
    });
    std::vector<Figure> rows;
    for (const auto row : charts | std::views::chunk(arePaired ? 2 : 1)) {
        const Figure grid = chartGrid(std::ranges::to<std::vector>(row), 2);
        // A chart that stands alone is not stretched across the page.
        const double room =
            row.size() == 2 ? width() : std::clamp(grid.size.width(), half, width());
        rows.push_back(recordedOnApplicationThread(laidOut(grid, room), progress_));
        figure(rows.back());
    }
    keep(name, figureGrid(std::move(rows), 1), note);
}

void ReportDraft::resultTable(const ResultTable& cells) {
    QStringList header;
    for (const std::string& title : cells.header)
        header << text(title);
    std::vector<QStringList> rows;
    for (const auto& row : cells.rows) {
        QStringList& texts = rows.emplace_back();
        for (const ResultTable::Cell& cell : row) {
            const double* number = std::get_if<double>(&cell);
            texts << (number ? QString("%L1").arg(*number) : text(std::get<std::string>(cell)));
        }
    }
    table(header, rows);
}

Figure ReportDraft::framed(const Figure& body, std::size_t page, std::size_t count) const {
    const QRectF room = QRectF({}, page_).marginsRemoved(margins);
    std::vector<PlacedFigure> parts{{room.topLeft(), body}};
    const auto addLine = [&](double top, const Figure& left, const QString& right) {
        const Figure end = textLine(QFontMetricsF(PlainText{{}, faintText.pixelSize}.font())
                                        .elidedText(right.simplified(), Qt::ElideRight,
                                                    room.width() - left.size.width() - 24),
                                    faintText);
        parts.push_back({{room.left(), top}, left});
        parts.push_back({{room.right() - end.size.width(), top}, end});
    };
    const Figure rule = filledBox({room.width(), 0.6}, reportRule);
    addLine(room.top() - 42, textLine("Stainscope · " + cover_.kind, {12, true, reportAccent}),
            page == 0 ? QString() : cover_.subject);
    parts.push_back({{room.left(), room.top() - 21}, rule});
    parts.push_back({{room.left(), room.bottom() + 20}, rule});
    const QString use = tr("For research use only. Not for diagnosis.");
    addLine(room.bottom() + 25,
            textLine(cover_.synthetic ? use + ' ' + tr("Synthetic data.") : use, faintText),
            tr("Page %1 of %2").arg(page + 1).arg(count));
    return scaled(composed(page_, std::move(parts)), figurePointsPerInch / pointsPerInch);
}

Report ReportDraft::finish(const Provenance& provenance) {
    heading(tr("Provenance"));
    lead(tr("This report is for research use only. Stainscope is not a medical device."));
    std::vector<QStringList> rows{
        {tr("Made"),
         tr("%1, by Stainscope %2").arg(text(provenance.date), text(provenance.version))},
        {tr("Identifiers"), provenance.naming == Naming::RealIds
                                ? tr("Real IDs. This report can identify patients.")
                                : tr("Pseudonyms, whose key stays in the project")}};
    if (provenance.model)
        rows.append_range(modelRows(*provenance.model, provenance.minTissueShare));
    else
        rows.push_back({tr("Model"), tr("None")});
    table({}, rows);
    keepSectionWhole();

    Report report{.title = cover_.kind + ": " + cover_.subject, .figures = std::move(figures_)};
    const std::vector<Figure> bodies = pages();
    for (const Figure& body : bodies)
        report.pages.push_back(framed(body, report.pages.size(), bodies.size()));
    return report;
}

} // namespace stainscope
