#pragma once

#include "core/nn/training/trainer.h"

#include <random>

namespace stainscope::nn {

/// A square of patches with random features, whose aligned places are those on the glass.
inline SlideFeatures randomSlide(const std::string& stain, int side, int width,
                                 std::mt19937& random) {
    SlideFeatures slide{.stain = stain};
    std::normal_distribution<float> normal;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column) {
            slide.onGlass.push_back({100.0 * column + 50, 100.0 * row + 50});
            slide.inCase.push_back({100.0 * column + 50, 100.0 * row + 50});
            for (int feature = 0; feature < width; ++feature)
                slide.values.push_back(normal(random));
        }
    return slide;
}

constexpr int toyWidth = 6;
constexpr int toyPatches = 16;
constexpr int toyMarkedPatches = 4;

/// Two slides of noise. In class k > 0, feature k is raised in the first patches of the second.
inline CaseFeatures toyCase(std::size_t seed, int label) {
    std::mt19937 random(seed);
    CaseFeatures features{toyWidth, 100, {randomSlide("H&E", 4, toyWidth, random)}};
    SlideFeatures& marked = features.slides.emplace_back(randomSlide("CD20", 4, toyWidth, random));
    for (int patch = 0; patch < toyMarkedPatches && label > 0; ++patch)
        marked.values[patch * toyWidth + label] += 6;
    return features;
}

/// Case i has the label i mod `classes`.
inline Dataset toyDataset(int cases, int classes = 2) {
    Dataset dataset{.task = {toyWidth, {}, {"CD20", "H&E"}}, .load = [=](std::size_t index) {
                        return toyCase(index, static_cast<int>(index) % classes);
                    }};
    for (int label = 0; label < classes; ++label)
        dataset.task.classes.push_back(std::to_string(label));
    for (int index = 0; index < cases; ++index)
        dataset.labels.push_back(index % classes);
    return dataset;
}

/// Validates on the last `validation` cases.
inline FoldCases toyFold(std::size_t cases, std::size_t validation) {
    FoldCases fold;
    for (std::size_t index = 0; index < cases; ++index)
        (index + validation < cases ? fold.training : fold.validation).push_back(index);
    return fold;
}

} // namespace stainscope::nn
