#pragma once

#include "core/pipeline/analysis.h"
#include "tests/support/drawn_slide.h"

#include <algorithm>
#include <random>

namespace stainscope::test {

/// A case of square sections with a graph like the model's: region edges between patches that touch
/// on any slide, feature edges at random, and two layers that each drop a third of the patches.
/// The second slide is turned and mirrored on its glass.
struct LatticeCase {
    static constexpr int patch = 100;

    CaseSlides slides;
    Analysis analysis;

    LatticeCase(int slideCount, int across) : across_(across) {
        Explanation& explanation = analysis.explanation;
        for (int slide = 0; slide < slideCount; ++slide)
            addSlide(slide);
        const int count = slideCount * across * across;
        for (int target = 0; target < count; ++target)
            addEdgesInto(target, slideCount);

        std::vector<bool> isAlive(count, true);
        for (LayerGraph& layer : explanation.folds.emplace_back().layers = {{}, {}}) {
            for (int index = 0; index < std::ssize(explanation.edges); ++index)
                if (const Edge& edge = explanation.edges[index];
                    isAlive[edge.source] && isAlive[edge.target]) {
                    layer.edges.push_back(index);
                    layer.attention.push_back(static_cast<float>(random_() % 100'000) / 4e5F);
                }
            for (int node = 0; node < count; ++node) {
                isAlive[node] = isAlive[node] && random_() % 3 != 0;
                if (isAlive[node])
                    layer.keptNodes.push_back(node);
            }
        }
    }

private:
    void addSlide(int slide) {
        const int side = across_ * patch;
        const double middle = side / 2.0;
        const Alignment alignment =
            turnedAlignment(1, slide == 1 ? 90 : 0, slide == 1, {middle, middle}, {middle, middle});
        const auto drawing = [=](QPainter& painter) {
            painter.fillRect(0, 0, side, side, QColor(235, 200, 225));
            const SlidePoint mark = alignment.toSlide({patch / 2.0, patch * 1.5});
            painter.fillRect(QRectF(mark.x - 50, mark.y - 50, 100, 100), Qt::green);
        };
        const std::string stain = slide == 0 ? "H&E" : std::format("CD{}", slide + 2);
        slides.slides.push_back(caseSlide(
            stain,
            std::make_shared<DrawnSlide>(QSize(side, side), std::vector{1., 4., 16.}, drawing), 1,
            alignment));
        analysis.explanation.stains.push_back(stain);
        PatchGrid& grid = analysis.patches.grids.emplace_back(patch);
        for (int row = 0; row < across_; ++row)
            for (int column = 0; column < across_; ++column) {
                grid.corners.push_back(
                    alignment.toSlide({(column + 0.5) * patch, (row + 0.5) * patch}) -
                    SlidePoint{patch / 2.0, patch / 2.0});
                analysis.explanation.nodeStain.push_back(slide);
            }
    }

    void addEdgesInto(int target, int slideCount) {
        const int perSlide = across_ * across_;
        std::map<int, EdgeType> sources;
        for (int neighbour = 0; neighbour < 9 * slideCount; ++neighbour) {
            const int column = target % across_ + neighbour % 3 - 1;
            const int row = target % perSlide / across_ + neighbour / 3 % 3 - 1;
            if (std::min(row, column) >= 0 && std::max(row, column) < across_)
                sources[neighbour / 9 * perSlide + row * across_ + column] = EdgeType::Region;
        }
        for (int feature = 0; feature < 6; ++feature) {
            const auto source = static_cast<int>(random_() % (perSlide * slideCount));
            sources[source] = sources.contains(source) ? EdgeType::Both : EdgeType::Feature;
        }
        for (const auto& [source, type] : sources)
            analysis.explanation.edges.push_back({source, target, type});
    }

    int across_;
    std::mt19937 random_{1};
};

} // namespace stainscope::test
