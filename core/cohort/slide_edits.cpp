#include "core/cohort/slide_edits.h"

#include "core/cohort/format_version.h"
#include "core/io/files.h"

namespace stainscope {
namespace {

using nlohmann::json;

std::filesystem::path editsFile(const Project& project, const std::string& fingerprint) {
    return project.folder / "edits" / (fingerprint + ".json");
}

json toJson(SlidePoint point) {
    return {point.x, point.y};
}

SlidePoint toPoint(const json& stored) {
    return {stored.at(0), stored.at(1)};
}

SlideEdits fromJson(const json& stored) {
    SlideEdits edits;
    if (const json& mpp = stored.at("mpp"); !mpp.is_null())
        edits.mpp = mpp.get<double>();
    for (const json& region : stored.at("regions")) {
        edits.regions.push_back({.isTissue = region.at("is_tissue")});
        for (const json& point : region.at("outline"))
            edits.regions.back().outline.push_back(toPoint(point));
    }
    for (const json& pair : stored.at("landmarks"))
        edits.landmarks[pair.at("reference")].push_back(
            {toPoint(pair.at("on_reference")), toPoint(pair.at("on_slide"))});
    return edits;
}

} // namespace

SlideEdits loadSlideEdits(const Project& project, const std::string& fingerprint) {
    const auto file = editsFile(project, fingerprint);
    return std::filesystem::exists(file) ? readVersioned(file, readJson(file), fromJson)
                                         : SlideEdits();
}

void saveSlideEdits(const Project& project, const std::string& fingerprint,
                    const SlideEdits& edits) {
    json regions = json::array();
    for (const DrawnRegion& region : edits.regions) {
        json outline = json::array();
        for (const SlidePoint point : region.outline)
            outline.push_back(toJson(point));
        regions.push_back({{"is_tissue", region.isTissue}, {"outline", outline}});
    }
    json landmarks = json::array();
    for (const auto& [reference, pairs] : edits.landmarks)
        for (const LandmarkPair& pair : pairs)
            landmarks.push_back({{"reference", reference},
                                 {"on_reference", toJson(pair.onReference)},
                                 {"on_slide", toJson(pair.onMoving)}});
    writeJson(editsFile(project, fingerprint), {{"format_version", formatVersion},
                                                {"mpp", edits.mpp},
                                                {"regions", regions},
                                                {"landmarks", landmarks}});
}

} // namespace stainscope
