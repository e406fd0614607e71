#include "core/nn/nuclei/nucleus_networks.h"

#include <ATen/ops/constant_pad_nd.h>

namespace stainscope::nn {
namespace {

template <auto Make, auto Kind>
std::shared_ptr<Network> make(const Settings& settings, const Task& task) {
    return Make(settings, task, Kind);
}

void withoutEdges(Settings& settings) {
    settings.graph.edges = EdgeChoice::None;
}

} // namespace

std::vector<Architecture> nucleusArchitectures() {
    using enum Context;
    using enum MiNetKind;
    constexpr auto kMil = make<makeKMil, AttentionKind::Plain>;
    constexpr auto gatedKMil = make<makeKMil, AttentionKind::Gated>;
    return {{"k-mil", "K-MIL", kMil, nullptr, Nearest},
            {"k-mil-siamese", "Siamese K-MIL", kMil, nullptr, NearestByLikeness},
            {"k-mil-random", "Random K-MIL", kMil, nullptr, Drawn},
            {"gated-k-mil", "Gated K-MIL", gatedKMil, nullptr, Nearest},
            {"gated-k-mil-siamese", "Gated Siamese K-MIL", gatedKMil, nullptr, NearestByLikeness},
            {"gated-k-mil-random", "Gated Random K-MIL", gatedKMil, nullptr, Drawn},
            {"nuclei-abmil", "ABMIL on nuclei", make<makeNucleusAbmil, AttentionKind::Plain>,
             withoutEdges, None},
            {"nuclei-gated-abmil", "Gated ABMIL on nuclei",
             make<makeNucleusAbmil, AttentionKind::Gated>, withoutEdges, None},
            {"mi-net-instance", "mi-Net", make<makeMiNet, Instances>, withoutEdges, None},
            {"mi-net", "MI-Net", make<makeMiNet, Plain>, withoutEdges, None},
            {"mi-net-ds", "MI-Net with deep supervision", make<makeMiNet, DeepSupervision>,
             withoutEdges, None},
            {"mi-net-rc", "MI-Net with residual connections", make<makeMiNet, Residual>,
             withoutEdges, None}};
}

NucleusNetwork::NucleusNetwork(const Settings& settings, Backbone::Layers layers)
    : backbone_(add<Backbone>("backbone", settings, settings.dropout, layers)) {}

void NucleusNetwork::initialise(Random& random) {
    Network::initialise(random);
    backbone_->initialise(random);
}

Output NucleusNetwork::forward(const Batch& batch, const Pass& pass) {
    at::Tensor h = backbone_->forward(batch.pixels, batch.caseOfNode, pass);
    if (pass.relevance)
        h = h.detach().requires_grad_();
    Output output = pool(h, batch, pass);
    output.instances = h;
    return output;
}

Classifier::Classifier(std::int64_t width, const Task& task)
    : Linear(width, task.classes.size() == 2 ? 1 : std::ssize(task.classes)) {}

at::Tensor Classifier::logits(const at::Tensor& x) const {
    const at::Tensor units = forward(x);
    return units.size(1) == 1 ? at::constant_pad_nd(units, {1, 0}) : units;
}

} // namespace stainscope::nn
