// QuPath 0.2 names the object's type in "id", 0.3 in "object_type" and later ones in "objectType".
// Colours were one packed number, and measurements a list, before 0.4.

#include "core/cohort/annotations/formats.h"
#include "core/io/text.h"

#include <QColor>
#include <QUuid>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <optional>

namespace stainscope::annotation_formats {
namespace {

using nlohmann::json;

/// Null if `object` has no such member, or is no object.
const json& member(const json& object, std::string_view key) {
    static const json nothing;
    const auto found = object.find(key);
    return found == object.end() ? nothing : *found;
}

std::string textOf(const json& value) {
    if (value.is_string())
        return value;
    return value.is_number() ? value.dump() : std::string();
}

std::optional<std::uint32_t> colourOf(const json& value) {
    const auto within = [](const json& number, double least, double most) {
        return static_cast<std::int64_t>(std::clamp(number.get<double>(), least, most));
    };
    if (value.is_number())
        return within(value, -0x1p31, 0x1p32) & 0xffffff;
    if (value.is_array() && value.size() >= 3 && std::ranges::all_of(value, &json::is_number))
        return within(value[0], 0, 255) << 16 | within(value[1], 0, 255) << 8 |
               within(value[2], 0, 255);
    if (const QColor named = QColor::fromString(textOf(value)); named.isValid())
        return named.rgb() & 0xffffff;
    return {};
}

AnnotationClass classOf(const json& stored) {
    std::vector<std::string> names;
    for (const json& name : stored.is_array() ? stored : member(stored, "names"))
        names.push_back(textOf(name));
    AnnotationClass read =
        classNamed(names.empty() ? textOf(stored.is_object() ? member(stored, "name") : stored)
                                 : joined(names, ": "));
    if (!read.name.empty())
        read.colour = colourOf(member(stored, stored.contains("color") ? "color" : "colorRGB"))
                          .value_or(read.colour);
    return read;
}

Annotation::Role roleOf(const json& feature, const json& properties) {
    constexpr std::array<std::string_view, 4> oldTypes{
        "PathAnnotationObject", "PathDetectionObject", "PathCellObject", "PathTileObject"};
    for (const json* type : {&member(properties, "objectType"), &member(properties, "object_type"),
                             &member(properties, "type"), &member(feature, "id")})
        for (std::size_t role = 0; role < objectTypes.size(); ++role)
            if (const std::string name = textOf(*type);
                name == objectTypes[role] || name == oldTypes[role])
                return static_cast<Annotation::Role>(role);
    return Annotation::Role::Annotation;
}

std::map<std::string, double> measurementsOf(const json& stored) {
    std::map<std::string, double> measurements;
    for (const auto& [key, entry] : stored.items())
        if (const json& value = stored.is_array() ? member(entry, "value") : entry;
            value.is_number())
            measurements[stored.is_array() ? textOf(member(entry, "name")) : key] = value;
    return measurements;
}

bool isUprightBox(const Roi::Vertices& ring) {
    const auto turns = [&](std::size_t first) {
        return ring[first].y == ring[first + 1].y && ring[first + 1].x == ring[first + 2].x &&
               ring[first + 2].y == ring[(first + 3) % 4].y &&
               ring[(first + 3) % 4].x == ring[first].x;
    };
    return turns(0) || turns(1);
}

/// Gathers a geometry's points, lines and areas, of which only a collection has more than one.
class GeometryReader {
public:
    explicit GeometryReader(const Harvest& harvest) : harvest_(harvest) {}

    std::vector<Roi> read(const json& geometry) {
        if (!geometry.is_null())
            gather(geometry);
        std::vector<Roi> found;
        if (!areas_.empty())
            found.push_back(recognised({Roi::Kind::Polygon, std::move(areas_)}, geometry));
        if (!lines_.empty())
            found.push_back({Roi::Kind::Line, std::move(lines_)});
        if (!points_.empty())
            found.push_back(Roi::of(Roi::Kind::Points, std::move(points_)));
        return found;
    }

private:
    [[nodiscard]] const json::array_t& list(const json& value) const {
        if (!value.is_array())
            harvest_.refuse("its coordinates are not nested as its type requires");
        return value.get_ref<const json::array_t&>();
    }

    [[nodiscard]] SlidePoint vertex(const json& position) const {
        if (list(position).size() < 2)
            harvest_.refuse("a position lacks its x or y");
        const auto number = [](const json& value) {
            // Scripts quote numbers at times, and QuPath takes those.
            return value.is_number() ? value.get<double>()
                                     : numberIn(QString::fromStdString(textOf(value)));
        };
        return harvest_.vertex(number(position[0]), number(position[1]));
    }

    [[nodiscard]] Roi::Vertices vertices(const json& positions) const {
        Roi::Vertices read;
        read.reserve(positions.size());
        for (const json& position : list(positions))
            read.push_back(vertex(position));
        return read;
    }

    void addLine(const json& positions) {
        Roi::Vertices line = vertices(positions);
        if (line.size() == 1)
            harvest_.refuse("a line has one vertex");
        if (!line.empty())
            lines_.push_back({std::move(line)});
    }

    void addArea(const json& rings) {
        Roi::Part part;
        for (const json& positions : list(rings)) {
            Roi::Vertices ring = vertices(positions);
            if (ring.empty())
                continue;
            if (ring.size() > 3 && ring.front() == ring.back())
                ring.pop_back();
            if (ring.size() < 3)
                harvest_.refuse("a polygon has fewer than three vertices");
            (part.vertices.empty() ? part.vertices : part.holes.emplace_back()) = std::move(ring);
        }
        if (!part.vertices.empty())
            areas_.push_back(std::move(part));
    }

    void gather(const json& geometry) {
        const std::string type = textOf(member(geometry, "type"));
        const json& coordinates = member(geometry, "coordinates");
        if (type == "GeometryCollection") {
            for (const json& part : list(member(geometry, "geometries")))
                gather(part);
        } else if (type == "Point") {
            if (!list(coordinates).empty())
                points_.push_back(vertex(coordinates));
        } else if (type == "MultiPoint") {
            points_.append_range(vertices(coordinates));
        } else if (type == "LineString") {
            addLine(coordinates);
        } else if (type == "MultiLineString") {
            for (const json& line : list(coordinates))
                addLine(line);
        } else if (type == "Polygon") {
            addArea(coordinates);
        } else if (type == "MultiPolygon") {
            for (const json& area : list(coordinates))
                addArea(area);
        } else {
            harvest_.refuse("it has no geometry of a type that GeoJSON knows");
        }
    }

    /// GeoJSON has neither rectangles nor ellipses, so they travel as polygons.
    [[nodiscard]] Roi recognised(Roi area, const json& geometry) const {
        if (const json& box = member(geometry, "ellipseBox"); box.size() == 4)
            return Roi::of(Roi::Kind::Ellipse, vertices(box));
        if (member(geometry, "isEllipse") == true)
            return Roi::inBox(Roi::Kind::Ellipse, area.bounds());
        const json& isRectangle = member(geometry, "isRectangle");
        if (area.vertexCount() == 4 &&
            (isRectangle.is_null() ? isUprightBox(area.parts[0].vertices) : isRectangle == true))
            area.kind = Roi::Kind::Rectangle;
        return area;
    }

    const Harvest& harvest_;
    std::vector<Roi::Part> areas_;
    std::vector<Roi::Part> lines_;
    Roi::Vertices points_;
};

/// Any but a UUID might name a patient.
std::string idOf(const json& feature, const Harvest& harvest) {
    std::string id = textOf(member(feature, "id"));
    if (!harvest.isFromStranger())
        return id;
    const QUuid uuid = QUuid::fromString(id);
    return uuid.isNull() ? newAnnotationId() : uuid.toString(QUuid::WithoutBraces).toStdString();
}

} // namespace

void readFeature(const json& feature, Harvest& harvest) {
    const json& properties = member(feature, "properties");
    const bool isFeature = feature.contains("geometry") || member(feature, "type") == "Feature";
    std::vector<Roi> rois =
        GeometryReader(harvest).read(isFeature ? member(feature, "geometry") : feature);
    if (rois.empty())
        return;

    Annotation read{.id = idOf(feature, harvest),
                    .classification = classOf(member(properties, "classification")),
                    .name = textOf(member(properties, "name")),
                    .note = textOf(member(member(properties, "metadata"), noteKey)),
                    .ownColour = colourOf(member(properties, "color")),
                    .isLocked = member(properties, "isLocked") == true,
                    .isProposed = member(properties, "isProposed") == true,
                    .role = roleOf(feature, properties)};
    if (auto nuclei = GeometryReader(harvest).read(member(feature, "nucleusGeometry"));
        !nuclei.empty()) {
        read.nucleus = std::move(nuclei.front());
        read.role = Annotation::Role::Cell;
    }
    if (read.role == Annotation::Role::Annotation || read.role == Annotation::Role::Tile)
        read.measurements = measurementsOf(member(properties, "measurements"));
    for (Roi& roi : rois) {
        Annotation annotation = read;
        annotation.roi = std::move(roi);
        harvest.add(std::move(annotation));
    }
}

} // namespace stainscope::annotation_formats
