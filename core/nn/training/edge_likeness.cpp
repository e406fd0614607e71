#include "core/nn/training/edge_likeness.h"

#include "core/nn/nuclei/siamese.h"
#include "core/nn/training/optimiser.h"
#include "core/nn/training/saved_work.h"
#include "core/nn/training/schedule.h"

#include <nlohmann/json.hpp>

namespace stainscope::nn {
namespace {

void learnPairs(Siamese& siamese, const Settings& settings, CaseStore& store,
                std::span<const std::size_t> cases, const Progress& progress) {
    const at::AutoGradMode recording(true);
    Random random{settings.seed, cases.size()};
    siamese.initialise(random);
    Optimiser optimiser(siamese.parameters(), settings);
    std::vector order(cases.begin(), cases.end());
    const int epochs = settings.nuclei.siameseEpochs;
    for (int epoch = 0; epoch < epochs; ++epoch) {
        shuffle(order, random);
        for (std::size_t done = 0; const std::size_t index : order) {
            progress.step(epoch, epochs).step(done++, order.size()).report(0);
            const CaseNuclei nuclei = store.get(index).nuclei;
            if (nuclei.triples.numel() == 0)
                continue;
            siamese.loss(nuclei, random).backward();
            optimiser.step();
        }
    }
}

} // namespace

void trainSiamese(const FoldModel& model, const Settings& settings, CaseStore& store,
                  std::span<const std::size_t> cases, const std::filesystem::path& folder,
                  const Progress& progress) {
    const std::string inputs =
        nlohmann::json::array({nlohmann::json(settings).at("nuclei"), settings.width, settings.seed,
                               settings.learningRate, settings.weightDecay, cases})
            .dump();
    const SavedWork saved{
        folder / std::format("siamese-{:x}.safetensors", std::hash<std::string>()(inputs)), inputs};
    StateDict own;
    for (const auto& item : model.siamese->named_parameters())
        own.tensors[item.key()] = item.value().detach();
    if (const auto stored = saved.read()) {
        for (const auto& [name, tensor] : own.tensors)
            tensor.copy_(stored->tensors.at(name));
        return;
    }
    learnPairs(*model.siamese, settings, store, cases, progress);
    saved.write(std::move(own));
}

void EdgeLikeness::addTo(CaseGraph& graph, std::size_t index) {
    if (!siamese_)
        return;
    at::Tensor& likeness = known_[index];
    if (!likeness.defined())
        likeness = siamese_->likeness(graph.nuclei.pixels, graph.edges.graph);
    graph.nuclei.likeness = likeness;
}

} // namespace stainscope::nn
