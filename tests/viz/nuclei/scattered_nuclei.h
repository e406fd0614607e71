#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace stainscope::test {

/// A made-up analysis of nuclei on a loose square grid of one slide. Attention comes in waves, and
/// each nucleus has those beside it in its row for neighbours, and the one below.
struct ScatteredNuclei {
    static constexpr double pitch = 20;
    static constexpr double side = 27;

    SlideNuclei nuclei{.classes = {"low", "high"}, .isImported = true};
    Analysis analysis;

    explicit ScatteredNuclei(int across) {
        std::mt19937 engine;
        std::uniform_real_distribution<float> jitter(-1, 1);
        Explanation& explanation = analysis.explanation;
        explanation = {.stains = {"H&E"}, .folds = {{.layers = {{}}}}, .ofNuclei = true};
        PatchGrid& grid = analysis.patches.grids.emplace_back(side);
        for (int node = 0; node < across * across; ++node) {
            const auto [row, column] = std::div(node, across);
            const SlidePoint centre{(column + 0.5) * pitch + 5 * jitter(engine),
                                    (row + 0.5) * pitch + 5 * jitter(engine)};
            const auto wave = static_cast<float>(
                0.5 * std::sin(centre.x / 90) * std::sin(centre.y / 130) +
                0.4 * std::sin(centre.x / 1100) * std::cos(centre.y / 800) + 0.1 * jitter(engine));
            nuclei.centres.push_back(centre);
            nuclei.labels.push_back(wave > 0 ? 1 : 0);
            grid.corners.push_back(centre - SlidePoint{side / 2, side / 2});
            explanation.attention.push_back(std::exp(wave) / static_cast<float>(across * across));
            explanation.nodeStain.push_back(0);
            for (const int source : {node - 1, node, node + 1, node + across}) {
                if (source == node + across ? row + 1 < across
                                            : source >= 0 && source / across == row) {
                    explanation.edges.push_back({source, node});
                    explanation.folds[0].layers[0].attention.push_back(wave);
                }
            }
        }
    }
};

} // namespace stainscope::test
