#include "core/nn/training/schedule.h"

#include <algorithm>
#include <limits>
#include <map>

namespace stainscope::nn {
namespace {

/// A loss that creeps towards 0 would otherwise count as gaining for ever.
constexpr double leastLossGain = 1e-3;

} // namespace

void shuffle(std::vector<std::size_t>& cases, Random& random) {
    for (std::size_t left = cases.size(); left > 1; --left)
        std::swap(cases[left - 1], cases[random.index(left)]);
}

std::vector<std::size_t> drawEpoch(std::span<const std::size_t> cases, std::span<const int> labels,
                                   Random& random) {
    std::map<int, std::vector<std::size_t>> byClass;
    for (const std::size_t index : cases)
        byClass[labels[index]].push_back(index);
    for (auto& [label, members] : byClass)
        shuffle(members, random);

    std::vector<std::size_t> drawn;
    for (std::size_t round = 0; drawn.size() < cases.size(); ++round)
        for (const auto& [label, members] : byClass)
            drawn.push_back(members[round % members.size()]);
    shuffle(drawn, random);
    drawn.resize(cases.size());
    return drawn;
}

std::size_t bestEpoch(std::span<const EpochReport> epochs, Selection selection) {
    if (selection == Selection::Last)
        return epochs.size() - 1;
    const auto badness = [=](const EpochReport& epoch) {
        return std::pair(selection == Selection::Accuracy ? -epoch.validationAccuracy : 0,
                         epoch.validationLoss);
    };
    return std::ranges::min_element(epochs, {}, badness) - epochs.begin();
}

int epochsWithoutGain(std::span<const EpochReport> epochs) {
    double loss = std::numeric_limits<double>::infinity();
    double accuracy = 0;
    double auc = 0;
    int waited = 0;
    for (const EpochReport& epoch : epochs) {
        ++waited;
        const auto improve = [&](double& best, double value, bool gained) {
            if (gained) {
                best = value;
                waited = 0;
            }
        };
        improve(loss, epoch.validationLoss, epoch.validationLoss < loss - leastLossGain);
        improve(accuracy, epoch.validationAccuracy, epoch.validationAccuracy > accuracy);
        improve(auc, epoch.validationAuc, epoch.validationAuc > auc);
    }
    return waited;
}

} // namespace stainscope::nn
