#include "core/base/error.h"
#include "core/cohort/annotations/formats.h"

#include <QBuffer>
#include <QColor>
#include <QXmlStreamReader>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

namespace stainscope::annotation_formats {
namespace {

/// A spline's file has only the points that its closed Catmull-Rom curve passes through.
Roi::Vertices splineThrough(const Roi::Vertices& knots) {
    constexpr int steps = 8;
    const std::size_t count = knots.size();
    Roi::Vertices curve;
    for (std::size_t index = 0; index < count; ++index) {
        const SlidePoint from = knots[index];
        const SlidePoint to = knots[(index + 1) % count];
        const SlidePoint pull = from + (to - knots[(index + count - 1) % count]) * (1. / 6);
        const SlidePoint push = to - (knots[(index + 2) % count] - from) * (1. / 6);
        for (int step = 0; step < steps; ++step) {
            const double t = 1. * step / steps;
            const double u = 1 - t;
            curve.push_back(from * (u * u * u) + pull * (3 * u * u * t) + push * (3 * u * t * t) +
                            to * (t * t * t));
        }
    }
    return curve;
}

class AsapReader {
public:
    AsapReader(QIODevice& file, const std::string& source)
        : xml_(&file), harvest_(source, Harvest::From::Stranger) {}

    std::vector<Annotation> read(const Progress& progress) {
        std::size_t depth = 0;
        while (!xml_.atEnd()) {
            const QXmlStreamReader::TokenType token = xml_.readNext();
            if (token == QXmlStreamReader::DTD)
                throw Error("{} declares a document type, which ASAP's files never do. It is not "
                            "read, since its entities could expand without end.",
                            harvest_.source());
            if (token == QXmlStreamReader::StartElement) {
                harvest_.require(++depth, deepestNesting, "levels of nesting");
                start(depth);
            } else if (token == QXmlStreamReader::EndElement) {
                --depth;
                if (xml_.name() == u"Annotation")
                    endAnnotation();
                progress.throwIfCancelled();
            }
        }
        if (xml_.hasError())
            throw Error("{} is not valid XML in line {}: {}", harvest_.source(), xml_.lineNumber(),
                        xml_.errorString().toStdString());

        std::vector<Annotation> annotations = harvest_.take();
        for (Annotation& annotation : annotations)
            if (const auto group = groupColours_.find(annotation.classification.name);
                group != groupColours_.end())
                annotation.classification.colour = group->second;
        return annotations;
    }

private:
    [[nodiscard]] QString attribute(QAnyStringView name) const {
        return xml_.attributes().value(name).trimmed().toString();
    }

    /// Under a German locale ASAP writes a decimal comma. It never groups digits.
    [[nodiscard]] double number(QAnyStringView name) const {
        return numberIn(attribute(name).replace(',', '.'));
    }

    [[nodiscard]] std::optional<std::uint32_t> colour() const {
        const QColor named = QColor::fromString(attribute("Color"));
        return named.isValid() ? std::optional(named.rgb() & 0xffffff) : std::nullopt;
    }

    void start(std::size_t depth) {
        const QStringView element = xml_.name();
        if (depth == 1 && element != u"ASAP_Annotations")
            throw Error("{} is XML, but not ASAP's: it does not begin with <ASAP_Annotations>.",
                        harvest_.source());
        if (element == u"Annotation") {
            const QString group = attribute("PartOfGroup");
            const bool hasGroup = !group.isEmpty() && group != u"None";
            open_ = {.classification = classNamed(hasGroup ? group.toStdString() : ""),
                     .name = attribute("Name").toStdString(),
                     .ownColour = hasGroup ? std::nullopt : colour()};
            type_ = attribute("Type").toLower();
            vertices_.clear();
        } else if (element == u"Coordinate") {
            harvest_.require(vertices_.size() + 1, mostVerticesInAShape, "vertices in a shape");
            vertices_.emplace_back(attribute("Order").toInt(),
                                   harvest_.vertex(number("X"), number("Y")));
        } else if (const auto groupColour = element == u"Group" ? colour() : std::nullopt) {
            harvest_.require(groupColours_.size() + 1, mostShapes, "groups in a file");
            groupColours_[classNamed(attribute("Name").toStdString()).name] = *groupColour;
        }
    }

    [[nodiscard]] Roi roiThrough(Roi::Vertices vertices) const {
        if (type_ == u"dot" || type_ == u"pointset" || vertices.size() == 1)
            return Roi::of(Roi::Kind::Points, std::move(vertices));
        if (type_ == u"rectangle") {
            // Other programs give two corners, or four in any order.
            return Roi::inBox(Roi::Kind::Rectangle, Roi::of(Roi::Kind::Points, vertices).bounds());
        }
        if (type_ == u"measurement" || vertices.size() == 2)
            return Roi::of(Roi::Kind::Line, std::move(vertices));
        if (type_ != u"polygon" && type_ != u"spline")
            harvest_.refuse("its Type is none of Dot, PointSet, Rectangle, Polygon, Spline and "
                            "Measurement");
        if (vertices.size() > 3 && vertices.front() == vertices.back())
            vertices.pop_back();
        return Roi::of(Roi::Kind::Polygon, type_ == u"spline" ? splineThrough(vertices) : vertices);
    }

    void endAnnotation() {
        if (vertices_.empty())
            return;
        std::ranges::stable_sort(vertices_, {}, &std::pair<int, SlidePoint>::first);
        open_.roi = roiThrough(vertices_ | std::views::values | std::ranges::to<std::vector>());
        vertices_.clear();
        harvest_.add(std::exchange(open_, {}));
    }

    QXmlStreamReader xml_;
    Harvest harvest_;
    std::map<std::string, std::uint32_t> groupColours_;

    Annotation open_;
    QString type_;
    /// Each with its place in the order.
    std::vector<std::pair<int, SlidePoint>> vertices_;
};

} // namespace

std::vector<Annotation> readAsap(std::string_view bytes, const std::string& source,
                                 const Progress& progress) {
    // From a device the text is decoded piece by piece.
    QByteArray view = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
    QBuffer file(&view);
    file.open(QIODevice::ReadOnly);
    return AsapReader(file, source).read(progress);
}

} // namespace stainscope::annotation_formats
