#include "core/stats/summary.h"
#include "viz/charts/chart_canvas.h"
#include "viz/charts/series_plot.h"
#include "viz/figures/plain_text.h"

#include <QBoxPlotSeries>
#include <QBoxSet>
#include <QCoreApplication>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace stainscope {
namespace {

/// Of the room that a group has in a category.
constexpr double boxShare = 0.76;
constexpr double axisWidth = 58;

std::vector<LegendEntry> legendOf(const BoxChart& chart) {
    std::vector<LegendEntry> entries;
    for (const BoxChart::Group& group : chart.groups)
        if (!group.name.isEmpty())
            entries.push_back({group.name, QPen(group.colour, 1, Qt::NoPen)});
    return entries;
}

ValueRange rangeOf(const BoxChart& chart) {
    ValueRange range;
    if (chart.reference)
        range.add(*chart.reference);
    for (const BoxChart::Group& group : chart.groups)
        for (const BoxChart::Sample& sample : group.samples | std::views::join)
            range.add(sample.value);
    return range.padded(0.07);
}

SampleSummary summaryOf(const std::vector<BoxChart::Sample>& samples) {
    return summarise(samples | std::views::transform(&BoxChart::Sample::value) |
                     std::ranges::to<std::vector>());
}

QColor withAlpha(QColor colour, float alpha) {
    colour.setAlphaF(alpha);
    return colour;
}

/// Qt Charts shares a category evenly among the series. An empty one at the end parts the
/// categories, so a category's boxes lie half a slot to its left.
struct BoxSlots {
    int groups = 0;

    [[nodiscard]] double width() const { return 1.0 / (groups + 1); }
    [[nodiscard]] double centre(int group, int category) const {
        return category - 0.5 + (group + 0.5) * width();
    }
};

std::vector<QAbstractSeries*> boxSeries(const BoxChart& chart) {
    std::vector<QAbstractSeries*> all;
    for (const BoxChart::Group& group : chart.groups) {
        auto* series = new QBoxPlotSeries;
        series->setBoxWidth(boxShare);
        for (const auto& samples : group.samples) {
            const SampleSummary s = summaryOf(samples);
            auto* box = s.count == 0 ? new QBoxSet
                                     : new QBoxSet(s.lowerWhisker, s.lowerQuartile, s.median,
                                                   s.upperQuartile, s.upperWhisker);
            box->setPen(QPen(withAlpha(group.colour, s.count == 0 ? 0 : 1), 1.2));
            box->setBrush(withAlpha(group.colour, s.count == 0 ? 0 : 0.18F));
            series->append(box);
        }
        all.push_back(series);
    }
    all.push_back(new QBoxPlotSeries);
    return all;
}

void addBox(ChartCanvas& canvas, const SeriesPlot& plot, const BoxChart& chart, ChartHit box) {
    const BoxChart::Group& group = chart.groups[box.series];
    const auto& samples = group.samples[box.index];
    const SampleSummary summary = summaryOf(samples);
    if (summary.count == 0)
        return;
    const BoxSlots slots{static_cast<int>(chart.groups.size())};
    const double centre = slots.centre(box.series, box.index);
    const double reach = slots.width() * boxShare / 2;
    const int decimals = plot.y.decimals() + 2;
    const QString name = (chart.categories.value(box.index) + '\n' + group.name).trimmed();
    const QRectF area(plot.at({centre - reach, summary.upperWhisker}),
                      plot.at({centre + reach, summary.lowerWhisker}));
    canvas.targets.push_back(
        {area.adjusted(0, -2, 0, 2), box,
         QCoreApplication::translate("Chart", "%1\nMedian %2, mean %3, SD %4, n = %5")
             .arg(name, formatValue(summary.median, decimals), formatValue(summary.mean, decimals),
                  formatValue(summary.sd, decimals), QString::number(summary.count))});

    const double radius = summary.count > 150 ? 1.1 : summary.count > 40 ? 1.6 : 2.3;
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(withAlpha(group.colour, summary.count > 150 ? 0.4F : 0.7F));
    for (const auto& [i, sample] : std::views::zip(std::views::iota(0), samples)) {
        if (!std::isfinite(sample.value))
            continue;
        // Steps of the golden ratio spread the points evenly, and alike in every painting.
        const double sideways = 2 * std::fmod(0.5 + i * std::numbers::phi, 1.0) - 1;
        const QPointF point = plot.at({centre + 0.75 * reach * sideways, sample.value});
        canvas.painter.drawEllipse(point, radius, radius);
        canvas.targets.push_back(
            {QRectF(point - QPointF(4, 4), QSizeF(8, 8)),
             {box.series, box.index, sample.id},
             (sample.id + ": " + formatValue(sample.value, decimals) + '\n' + name)});
    }

    canvas.painter.setPen(QPen(canvas.ink(), 1.6, Qt::SolidLine, Qt::FlatCap));
    canvas.painter.drawLine(plot.at({centre - reach, summary.median}),
                            plot.at({centre + reach, summary.median}));
}

void ringMarkedPoints(const ChartCanvas& canvas, const BoxChart& chart) {
    for (const ChartTarget& target : canvas.targets) {
        if (chart.markedId.isEmpty() || target.hit.id != chart.markedId)
            continue;
        canvas.painter.setPen(QPen(canvas.ink(), 1.5));
        canvas.painter.setBrush(canvas.theme.background);
        canvas.painter.drawEllipse(target.area.center(), 5, 5);
        canvas.painter.setPen(Qt::NoPen);
        canvas.painter.setBrush(chart.groups[target.hit.series].colour);
        canvas.painter.drawEllipse(target.area.center(), 3, 3);
    }
}

double categoryCount(const BoxChart& chart) {
    return std::max(1.0, static_cast<double>(chart.categories.size()));
}

/// The lines of "mean ± SD (n)" below the categories, one for each group.
struct MeanRows {
    std::vector<std::vector<PlainText>> texts;
    double width = 0;

    explicit MeanRows(const BoxChart& chart) {
        if (!chart.listsMeans)
            return;
        const int decimals = std::max(2, AxisScale::fit(chart.axis, rangeOf(chart), 8).decimals());
        for (const BoxChart::Group& group : chart.groups) {
            auto& row = texts.emplace_back();
            for (const auto& samples : group.samples) {
                const SampleSummary s = summaryOf(samples);
                const QString sd = s.count > 1 ? " ± " + formatValue(s.sd, decimals) : "";
                row.push_back(
                    {formatValue(s.mean, decimals) + sd + QString(" (%1)").arg(s.count), 10});
                width = std::max(width, row.back().size().width() + chartGap);
            }
        }
    }

    [[nodiscard]] double height(double columnWidth) const {
        return columnWidth < width ? 0 : textHeight() * static_cast<double>(texts.size());
    }
};

void paintMeans(const ChartCanvas& canvas, const BoxChart& chart, const MeanRows& means,
                const QRectF& strip) {
    QRectF place(strip.topLeft(), QSizeF(strip.width() / categoryCount(chart), textHeight()));
    canvas.painter.setPen(canvas.ink(0.8));
    for (const auto& [group, row] : std::views::zip(chart.groups, means.texts)) {
        canvas.painter.fillRect(QRectF(strip.left() - 12, place.center().y() - 4, 8, 8),
                                group.colour);
        for (const PlainText& text : row) {
            text.paint(canvas.painter, place, Qt::AlignCenter);
            place.translate(place.width(), 0);
        }
        place.moveTopLeft({strip.left(), place.bottom()});
    }
}

} // namespace

double bodyWidth(const BoxChart& chart) {
    const double column = std::max({22.0 * static_cast<double>(chart.groups.size() + 1),
                                    columnLabelWidth(chart.categories),
                                    columnLabelWidth(chart.notes), MeanRows(chart).width});
    return std::max(240.0, axisWidth + 12 + column * categoryCount(chart));
}

double bodyHeight(const BoxChart& chart, double width) {
    const double column = (width - axisWidth) / categoryCount(chart);
    return 200 + legendHeightFor(legendOf(chart), width) + columnLabelHeight(chart.notes, column) +
           columnLabelHeight(chart.categories, column) + MeanRows(chart).height(column);
}

void paintBody(ChartCanvas& canvas, const BoxChart& chart) {
    canvas.addLegend(legendOf(chart));
    const auto y = AxisScale::fit(chart.axis, rangeOf(chart), canvas.free.height() / 38);
    const QRectF titleStrip = canvas.takeTitle(Qt::LeftEdge, chart.axis.title);
    canvas.take(Qt::LeftEdge, y.widestLabel(), chartGap + 1);
    const double column = canvas.free.width() / categoryCount(chart);
    const QRectF noteStrip =
        canvas.take(Qt::TopEdge, columnLabelHeight(chart.notes, column), chartGap + 2);
    const MeanRows means(chart);
    if (const double height = means.height(column); height > 0)
        paintMeans(canvas, chart, means, canvas.take(Qt::BottomEdge, height, 2));
    const QRectF labelStrip =
        canvas.take(Qt::BottomEdge, columnLabelHeight(chart.categories, column), chartGap);

    AxisScale x = categoryScale(chart.categories.size());
    const double shift = BoxSlots{static_cast<int>(chart.groups.size())}.width() / 2;
    x.min -= shift;
    x.max -= shift;
    const SeriesPlot plot{canvas.free, x, y, Qt::Vertical};
    plot.paint(canvas, boxSeries(chart));
    if (chart.reference)
        plot.paintReference(canvas, {x.min, *chart.reference}, {x.max, *chart.reference});
    canvas.paintTicks(Qt::LeftEdge, plot.area, y);
    canvas.paintTitle(titleStrip, plot.area, chart.axis.title);
    canvas.paintColumnLabels(labelStrip, plot.area, chart.categories);
    canvas.paintColumnLabels(noteStrip, plot.area, chart.notes);

    for (int category = 0; category < chart.categories.size(); ++category)
        for (int group = 0; group < std::ssize(chart.groups); ++group)
            addBox(canvas, plot, chart, {group, category});
    ringMarkedPoints(canvas, chart);
}

} // namespace stainscope
