#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace stainscope {

/// What a classifier said of one case, and the truth.
struct Outcome {
    int label = 0;
    /// By class.
    std::vector<float> probabilities;
    /// How often the case counts. A bootstrap resamples by changing it.
    double weight = 1;
};

struct Scored {
    double score = 0;
    bool positive = false;
    double weight = 1;
};

/// The cases that score at least some threshold.
struct Tally {
    double positives = 0;
    double negatives = 0;
};

/// An empty tally, then one for each distinct score, from the highest down. No score may be NaN.
inline std::vector<Tally> sweepThresholds(std::vector<Scored> cases) {
    std::erase_if(cases, [](const Scored& scored) { return scored.weight == 0; });
    std::ranges::sort(cases, std::greater(), &Scored::score);
    std::vector<Tally> sweep(1);
    Tally tally;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        (cases[i].positive ? tally.positives : tally.negatives) += cases[i].weight;
        if (i + 1 == cases.size() || cases[i + 1].score != cases[i].score)
            sweep.push_back(tally);
    }
    return sweep;
}

/// For one class against the rest.
inline std::vector<Tally> sweepThresholds(std::span<const Outcome> outcomes, int positiveClass) {
    std::vector<Scored> cases;
    cases.reserve(outcomes.size());
    for (const auto& [label, probabilities, weight] : outcomes)
        cases.push_back({probabilities[positiveClass], label == positiveClass, weight});
    return sweepThresholds(std::move(cases));
}

/// Ties count half. NaN without both a positive and a negative case.
inline double areaUnderRoc(std::span<const Tally> sweep) {
    double area = 0;
    for (std::size_t i = 1; i < sweep.size(); ++i)
        area += (sweep[i].negatives - sweep[i - 1].negatives) *
                (sweep[i].positives + sweep[i - 1].positives) / 2;
    return area / (sweep.back().positives * sweep.back().negatives);
}

/// Of two classes, the second's `measure`. Of more, its mean over the classes that occur, each
/// against the rest. NaN unless two classes occur.
inline double meanOverClasses(std::span<const Outcome> outcomes,
                              double (*measure)(std::span<const Tally>)) {
    const auto classCount = outcomes.empty() ? 0 : std::ssize(outcomes.front().probabilities);
    double sum = 0;
    int measured = 0;
    for (int positiveClass = classCount == 2 ? 1 : 0; positiveClass < classCount; ++positiveClass) {
        const std::vector<Tally> sweep = sweepThresholds(outcomes, positiveClass);
        if (sweep.back().positives > 0 && sweep.back().negatives > 0) {
            sum += measure(sweep);
            ++measured;
        }
    }
    return measured > 0 ? sum / measured : std::numeric_limits<double>::quiet_NaN();
}

inline double auc(std::span<const Outcome> outcomes) {
    return meanOverClasses(outcomes, areaUnderRoc);
}

} // namespace stainscope
