#include "core/nn/models/fold_model.h"

#include "core/base/error.h"
#include "core/nn/models/architectures.h"
#include "core/nn/nuclei/siamese.h"

namespace stainscope::nn {
namespace {

void checkCount(std::string_view what, std::int64_t count, std::int64_t least, std::int64_t most) {
    if (count < least || count > most)
        throw Error("A model can have from {} to {} {}, not {}.", least, most, what, count);
}

} // namespace

FoldModel::FoldModel(const Settings& settings, const Task& task, at::Device device)
    : calibration(std::ssize(task.classes)) {
    checkSettings(settings);
    checkCount("channels", settings.width, 1, 1024);
    checkCount("features a patch", task.featureWidth, 1, 16'384);
    checkCount("classes", std::ssize(task.classes), 2, 1000);
    checkCount("stains", std::ssize(task.stains), 0, 256);
    const Architecture architecture = findArchitecture(settings.architecture);
    network = architecture.make(settings, task);
    if (architecture.context == Context::NearestByLikeness)
        siamese = std::make_shared<Siamese>(settings);
    if (settings.standardise)
        standardiser.emplace(task);
    for (const auto& [name, tensor] : state().tensors)
        tensor.set_data(tensor.detach().to(device));
}

Batch FoldModel::standardised(Batch batch) const {
    if (standardiser)
        batch.features = standardiser->apply(batch);
    if (siamese && !batch.likeness.defined())
        batch.likeness = siamese->likeness(batch.pixels, batch.graph);
    return batch;
}

StateDict FoldModel::state() const {
    StateDict all{.tensors = {{"calibration.factor", calibration.factor},
                              {"calibration.offsets", calibration.offsets}}};
    if (standardiser)
        all.tensors.insert({{"standardiser.centres", standardiser->centres},
                            {"standardiser.factors", standardiser->factors}});
    if (siamese)
        for (const auto& item : siamese->named_parameters())
            all.tensors["siamese." + item.key()] = item.value();
    for (const auto& group : {network->named_parameters(), network->named_buffers()})
        for (const auto& item : group)
            all.tensors[item.key()] = item.value();
    return all;
}

void FoldModel::adopt(const StateDict& stored) {
    const StateDict own = state();
    for (const auto& [name, tensor] : stored.tensors)
        if (!own.tensors.contains(name))
            throw Error("The model's weights do not fit its settings: it has no use for {}.", name);
    for (const auto& [name, tensor] : own.tensors) {
        const auto found = stored.tensors.find(name);
        if (found == stored.tensors.end() || found->second.sizes() != tensor.sizes())
            throw Error("The model's weights do not fit its settings: {} is missing or has "
                        "another shape.",
                        name);
        tensor.set_data(
            found->second.detach().to(tensor.device(), tensor.scalar_type()).contiguous());
    }
}

} // namespace stainscope::nn
