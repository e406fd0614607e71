#pragma once

#include <QColor>
#include <QList>
#include <QPointF>
#include <QString>
#include <QStringList>

#include <optional>
#include <utility>
#include <variant>
#include <vector>

// Charts as plain data. All text is plain text, and NaN is a value that is missing.

namespace stainscope {

struct ChartAxis {
    QString title;
    /// An end that is left empty follows the data.
    std::optional<double> min = {};
    std::optional<double> max = {};
    /// Ticks fall on whole numbers, as for epochs.
    bool whole = false;
};

/// Horizontal bars from zero, each with its name and value.
struct BarChart {
    struct Bar {
        QString label;
        double value = 0;
        QColor colour;
        /// The ends of a whisker, such as a confidence interval's.
        std::optional<std::pair<double, double>> interval = {};
    };

    QString title;
    ChartAxis axis;
    std::vector<Bar> bars;
    /// A dashed line, such as the value that chance would give.
    std::optional<double> reference;
    int decimals = 2;
};

struct LineChart {
    enum class Style { Solid, Dashed, Faint, Dotted };
    struct Line {
        /// A line without a name stays out of the legend.
        QString name;
        QColor colour;
        QList<QPointF> points;
        /// Dotted is a solid line with a dot on each point.
        Style style = Style::Solid;
        /// By point, or empty: the ends of its interval, drawn as a band.
        std::vector<std::pair<double, double>> intervals = {};
    };

    QString title;
    ChartAxis x;
    ChartAxis y;
    std::vector<Line> lines;
    /// A dashed y = x, and a square plot: for ROC and calibration.
    bool diagonal = false;
};

/// For each category, one box a group with every value as a point. Whiskers reach the last value
/// within 1.5 interquartile ranges.
struct BoxChart {
    struct Sample {
        double value = 0;
        /// Shown in the tooltip, never painted.
        QString id;
    };
    struct Group {
        QString name;
        QColor colour;
        /// By category.
        std::vector<std::vector<Sample>> samples;
    };

    QString title;
    ChartAxis axis;
    QStringList categories;
    /// By category, or empty: a few characters above the boxes, such as a p value.
    QStringList notes;
    std::vector<Group> groups;
    std::optional<double> reference;
    /// Writes each box's mean, SD and n below it, if there is room.
    bool listsMeans = false;
    /// Samples with this ID are ringed.
    QString markedId;
};

struct MatrixChart {
    enum class Scale {
        /// From the lowest value to the highest.
        Sequential,
        /// From zero to the highest value, as for counts.
        FromZero,
        /// Symmetric about zero.
        Diverging,
    };

    QString title;
    QString rowTitle;
    QString columnTitle;
    QStringList rows;
    QStringList columns;
    /// Row by row.
    std::vector<double> values;
    /// Names the colour bar.
    ChartAxis axis;
    Scale scale = Scale::Sequential;
    int decimals = 2;
    /// Outlined cells, as (column, row).
    QList<QPoint> marked;
};

/// Clouds of points. Those of different groups are drawn in turn, so that none buries the others.
struct ScatterChart {
    struct Group {
        QString name;
        QColor colour;
        QList<QPointF> points;
        /// For the legend, after the name: a correlation, say.
        QString note;
    };

    QString title;
    ChartAxis x;
    ChartAxis y;
    std::vector<Group> groups;
    /// A point to ring, as (index, group).
    std::optional<QPoint> marked;
};

using Chart = std::variant<BarChart, LineChart, BoxChart, MatrixChart, ScatterChart>;

/// A part of a chart that the user pointed at.
struct ChartHit {
    /// The line, the group or the cell's row; 0 for a bar.
    int series = 0;
    /// The bar, the point, the box's category or the cell's column.
    int index = 0;
    /// The sample's ID, if it was a box's point.
    QString id = {};
};

} // namespace stainscope
