#include "core/cohort/annotations/formats.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope::annotation_formats {
namespace {

using nlohmann::json;

json positionsOf(const Roi::Vertices& vertices, bool isClosed = false) {
    json positions = json::array();
    for (const auto [x, y] : vertices)
        positions.push_back(json::array_t{x, y});
    if (isClosed)
        positions.push_back(json(positions.front()));
    return positions;
}

json geometryOf(const Roi& roi) {
    json members = json::array();
    for (const Roi::Part& part : roi.outlines()) {
        if (roi.kind == Roi::Kind::Points) {
            members = positionsOf(part.vertices);
        } else if (roi.kind == Roi::Kind::Line) {
            members.push_back(positionsOf(part.vertices));
        } else {
            json& rings = members.emplace_back(json::array());
            rings.push_back(positionsOf(part.vertices, true));
            for (const Roi::Vertices& hole : part.holes)
                rings.push_back(positionsOf(hole, true));
        }
    }
    const std::string type = roi.hasArea()                 ? "Polygon"
                             : roi.kind == Roi::Kind::Line ? "LineString"
                                                           : "Point";
    json geometry;
    geometry["type"] = members.size() == 1 ? type : "Multi" + type;
    geometry["coordinates"] = std::move(members.size() == 1 ? members[0] : members);

    if (roi.kind == Roi::Kind::Ellipse) {
        const Roi::Vertices& box = roi.parts.front().vertices;
        geometry["ellipseBox"] = positionsOf(box);
        // QuPath's ellipses are upright, so it must take a turned one as the polygon.
        const SlidePoint side = box[1] - box[0];
        if (std::min(std::abs(side.x), std::abs(side.y)) < 0.01)
            geometry["isEllipse"] = true;
    } else if (roi.hasArea() && roi.vertexCount() == 4) {
        geometry["isRectangle"] = roi.kind == Roi::Kind::Rectangle;
    }
    return geometry;
}

json channelsOf(std::uint32_t colour) {
    return {colour >> 16 & 255, colour >> 8 & 255, colour & 255};
}

json featureOf(const Annotation& annotation, SlidePoint origin) {
    json feature{{"type", "Feature"}, {"id", annotation.id}};
    feature["geometry"] = geometryOf(annotation.roi.shifted(origin * -1));
    if (!annotation.nucleus.parts.empty())
        feature["nucleusGeometry"] = geometryOf(annotation.nucleus.shifted(origin * -1));

    json& properties = feature["properties"];
    properties["objectType"] = objectTypes[std::to_underlying(annotation.role)];
    if (const auto& [name, colour] = annotation.classification; !name.empty())
        properties["classification"] = {{"name", name}, {"color", channelsOf(colour)}};
    if (!annotation.name.empty())
        properties["name"] = annotation.name;
    if (!annotation.note.empty())
        properties["metadata"][noteKey] = annotation.note;
    if (annotation.ownColour)
        properties["color"] = channelsOf(*annotation.ownColour);
    if (annotation.isLocked)
        properties["isLocked"] = true;
    if (annotation.isProposed)
        properties["isProposed"] = true;
    if (!annotation.measurements.empty())
        properties["measurements"] = annotation.measurements;
    return feature;
}

} // namespace

std::string writeGeoJson(json header, std::span<const Annotation> annotations, SlidePoint origin) {
    header["type"] = "FeatureCollection";
    std::string text = header.dump();
    text.back() = ',';
    text += R"("features":[)";
    std::string_view before = "\n";
    for (const Annotation& annotation : annotations)
        text.append(std::exchange(before, ",\n")).append(featureOf(annotation, origin).dump());
    text += "\n]}\n";
    return text;
}

} // namespace stainscope::annotation_formats
