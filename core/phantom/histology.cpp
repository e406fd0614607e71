#include "core/phantom/histology.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace stainscope::phantom {
namespace {

struct Palette {
    Ink ground, collagen, cleft, membrane, serous, mucous, duct, muscle, blood;
    Ink nucleus, lymphocyte, plasma, marker;
    /// The immune cells that take `marker`.
    std::optional<ImmuneCell::Kind> marked;
};

const Palette haematoxylinAndEosin{.ground = {0.035, 0.12},
                                   .collagen = {0.035, 0.25},
                                   .cleft = {0.01, 0.03},
                                   .membrane = {0.17, 0.22},
                                   .serous = {0.21, 0.20},
                                   .mucous = {0.075, 0.055},
                                   .duct = {0.09, 0.31},
                                   .muscle = {0.07, 0.34},
                                   .blood = {0.02, 0.75},
                                   .nucleus = {0.62, 0.17},
                                   .lymphocyte = {0.88, 0.18},
                                   .plasma = {0.30, 0.28}};

Palette immunostain(ImmuneCell::Kind marked) {
    Palette palette{.ground = {0.08, 0.015},
                    .collagen = {0.12, 0.025},
                    .cleft = {0.03, 0},
                    .membrane = {0.21, 0.03},
                    .serous = {0.20, 0.035},
                    .mucous = {0.08, 0.01},
                    .duct = {0.17, 0.04},
                    .muscle = {0.15, 0.02},
                    .blood = {0.08, 0.09},
                    .nucleus = {0.52, 0.02},
                    .lymphocyte = {0.68, 0.03},
                    .plasma = {0.22, 0.02},
                    .marker = {0.07, 0.85},
                    .marked = marked};
    // Epithelium has CD138 too.
    if (marked == ImmuneCell::Kind::Plasma) {
        palette.membrane.second = 0.2;
        palette.duct.second = 0.27;
    }
    return palette;
}

const std::map<std::string, Palette> palettes{{"H&E", haematoxylinAndEosin},
                                              {"CD3", immunostain(ImmuneCell::Kind::T)},
                                              {"CD20", immunostain(ImmuneCell::Kind::B)},
                                              {"CD138", immunostain(ImmuneCell::Kind::Plasma)},
                                              {"CD21", immunostain(ImmuneCell::Kind::Dendritic)}};

class Draughtsman {
public:
    Draughtsman(const Palette& palette, Random& random) : palette_(palette), random_(random) {}

    std::vector<Blob> takeBlobs() { return std::move(blobs_); }

    /// Collagen and fibroblasts, which run along the edges of the lobules.
    void stroma(const Gland& gland) {
        for (int i = 0; i < gland.side() * gland.side() / 70; ++i) {
            const CasePoint at = random_.inSquare(0, gland.side());
            if (gland.clearance(at) < 0 || gland.depth(at) < -3)
                continue;
            const double here = gland.lobuleDepth(at);
            if (here > 5 && random_.chance(0.55))
                continue;
            const double angle = std::atan2(gland.lobuleDepth(at + CasePoint{4, 0}) - here,
                                            here - gland.lobuleDepth(at + CasePoint{0, 4})) +
                                 random_.between(-0.3, 0.3);
            if (random_.chance(0.09))
                add({at, random_.between(3.5, 6), 1.3, angle, palette_.nucleus, 0.2});
            else
                add({at, random_.between(8, 22), random_.between(0.7, 1.9), angle,
                     random_.chance(0.3) ? palette_.cleft : palette_.collagen, 0.1, 0.45});
        }
    }

    void structure(Structure shape) {
        // The next section cuts it a little differently.
        shape.centre = shape.centre + random_.inSquare(-1.2, 1.2);
        shape.radius *= random_.factor(0.05);
        switch (shape.kind) {
        case Structure::Kind::SerousAcinus:
            return acinus(shape, palette_.serous, 1);
        case Structure::Kind::MucousAcinus:
            return acinus(shape, palette_.mucous, 1.45);
        case Structure::Kind::Duct:
            return duct(shape);
        case Structure::Kind::Vessel:
            return vessel(shape);
        case Structure::Kind::FatCell:
            disc(shape, shape.radius + 1, palette_.membrane);
            disc(shape, shape.radius - 0.3, {});
            return ring(shape, shape.radius, 1, {{}, 1.1, 3.5, 0, palette_.nucleus});
        }
    }

    void cytoplasm(const ImmuneCell& cell) {
        using enum ImmuneCell::Kind;
        const bool marked = cell.kind == palette_.marked;
        const Ink ink = marked ? palette_.marker : palette_.plasma;
        if (cell.kind == Plasma)
            add({cell.centre + random_.inSquare(-2, 2), 6.2, 4.7, random_.angle(), ink, 0.2});
        else if (marked && cell.kind == Dendritic)
            for (int process = 0; process < 4; ++process)
                add({cell.centre + random_.inSquare(-5, 5), 13, 1.7, random_.angle(), ink, 0.3,
                     0.6});
        else if (marked)
            add({cell.centre, 4.5, 4.1, random_.angle(), ink, 0.25, 0.25});
    }

    void nucleus(const ImmuneCell& cell) {
        Ink ink = palette_.lymphocyte;
        if (cell.kind == palette_.marked)
            ink = {0.42, 0.3};
        const double radius = 2.7 * random_.factor(0.15);
        add({cell.centre, radius * random_.between(1, 1.2), radius, random_.angle(), ink, 0.22});
    }

private:
    void acinus(const Structure& shape, Ink cytoplasm, double flatness) {
        const double radius = shape.radius;
        const int cells = static_cast<int>(radius * 0.36) + 2;
        const double halfCell = 0.33 * fullTurn * radius / cells;
        disc(shape, radius, palette_.membrane);
        ring(shape, 0.5 * radius, cells, {{}, 0.44 * radius, halfCell, 0, cytoplasm, 0.2, 0.2});
        disc(shape, radius * random_.between(0.06, 0.15) * flatness, palette_.cleft);
        ring(shape, radius - 5.5 / flatness, cells,
             {{}, 2.6 / flatness, 2.7 * std::sqrt(flatness), 0, palette_.nucleus, 0.3}, 0.75);
    }

    void duct(const Structure& shape) {
        const double radius = shape.radius;
        const double wall = std::min(0.62 * radius, 21.0);
        disc(shape, radius + 3.5, palette_.collagen);
        disc(shape, radius, palette_.duct);
        ring(shape, radius - 0.55 * wall, static_cast<int>((radius - 0.55 * wall) * 0.95),
             {{}, 3.4, 2.3, 0, palette_.nucleus, 0.35}, 0.9);
        ring(shape, radius - 1.5, static_cast<int>(radius * 0.5),
             {{}, 1.6, 2.8, 0, palette_.nucleus, 0.2}, 0.6);
        disc(shape, radius - wall, {});
    }

    void vessel(const Structure& shape) {
        const double lumen = 0.65 * shape.radius;
        disc(shape, shape.radius, palette_.muscle);
        disc(shape, lumen, {});
        for (int i = 0; i < lumen * lumen / 12; ++i)
            add({shape.centre + random_.inSquare(-0.55 * lumen, 0.55 * lumen), 2.8,
                 random_.between(1.3, 2.6), random_.angle(), palette_.blood});
        ring(shape, lumen + 1.5, static_cast<int>(lumen * 0.55),
             {{}, 1.1, 3.6, 0, palette_.nucleus}, 0.8);
    }

    void disc(const Structure& shape, double radius, Ink ink) {
        add({shape.centre, radius * shape.stretch, radius / shape.stretch, shape.angle, ink, 0.16,
             std::min(0.3, 1.5 / radius)});
    }

    /// Copies of `blob` around the centre, with their length pointing outward. The knife meets
    /// only a share of them.
    void ring(const Structure& shape, double radius, int count, Blob blob, double share = 1) {
        const double phase = random_.angle();
        const CasePoint along = polar(radius * shape.stretch, shape.angle);
        const CasePoint across = polar(radius / shape.stretch, shape.angle + fullTurn / 4);
        for (int i = 0; i < count; ++i) {
            const double angle = phase + (i + random_.between(-0.2, 0.2)) * fullTurn / count;
            const CasePoint unit = polar(random_.factor(0.06), angle);
            blob.centre = shape.centre + along * unit.x + across * unit.y;
            blob.angle = shape.angle + angle;
            if (random_.chance(share))
                add(blob);
        }
    }

    void add(Blob blob) {
        const double strength = random_.factor(0.16);
        blob.ink = {blob.ink.haematoxylin * strength, blob.ink.second * strength};
        blobs_.push_back(blob);
    }

    const Palette& palette_;
    Random& random_;
    std::vector<Blob> blobs_;
};

} // namespace

void requireKnownStain(const std::string& stain) {
    if (!palettes.contains(stain))
        throw Error("The phantom has no stain \"{}\". It has H&E, CD3, CD20, CD138 and CD21.",
                    stain);
}

Histology drawSection(const Gland& gland, const Infiltrate& infiltrate, const std::string& stain,
                      Random& random) {
    const Palette& palette = palettes.at(stain);
    Draughtsman draw(palette, random);
    draw.stroma(gland);
    for (const Structure& structure : gland.structures()) {
        const bool displaced = std::ranges::any_of(infiltrate.clusters, [&](const Focus& focus) {
            return distance(structure.centre, focus.centre) <
                   focus.radiusMicrons + 0.2 * structure.radius;
        });
        if (!displaced)
            draw.structure(structure);
    }
    for (const ImmuneCell& cell : infiltrate.cells)
        draw.cytoplasm(cell);
    for (const ImmuneCell& cell : infiltrate.cells)
        draw.nucleus(cell);
    return {palette.ground, draw.takeBlobs()};
}

} // namespace stainscope::phantom
