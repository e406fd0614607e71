#include "core/nn/models/batch.h"

#include "core/nn/tensors.h"

#include <ATen/ops/cat.h>

#include <algorithm>

namespace stainscope::nn {
namespace {

/// Undefined if the cases lack that part.
at::Tensor joined(std::span<const CaseGraph> cases, at::Tensor CaseNuclei::* part) {
    std::vector<at::Tensor> parts;
    for (const CaseGraph& graph : cases)
        parts.push_back(graph.nuclei.*part);
    return parts.size() == 1 || !parts.front().defined() ? parts.front() : at::cat(parts);
}

} // namespace

Batch makeBatch(std::span<const CaseGraph> cases, const Task& task, at::Device device) {
    Batch batch;
    std::vector<std::string> stains = task.stains;
    std::vector<at::Tensor> features;
    std::vector<at::Tensor> walks;
    std::vector<Graph> graphs;
    for (const auto& [nodes, edges, nuclei] : cases) {
        std::vector<std::int32_t> numbers;
        for (const std::string& stain : nodes.stains) {
            numbers.push_back(
                static_cast<std::int32_t>(std::ranges::find(stains, stain) - stains.begin()));
            if (numbers.back() == std::ssize(stains))
                stains.push_back(stain);
        }
        for (const std::int32_t stain : nodes.stainOfNode) {
            batch.stainOfNode.push_back(numbers[stain]);
            batch.caseOfNode.push_back(static_cast<std::int32_t>(graphs.size()));
        }
        batch.nodeCounts.push_back(nodes.features.size(0));
        features.push_back(nodes.features);
        walks.push_back(edges.walk);
        graphs.push_back(edges.graph);
    }
    batch.features = (cases.size() == 1 ? features.front() : at::cat(features)).to(device);
    batch.walk = at::cat(walks).to(device);
    batch.graph = disjointUnion(graphs);
    batch.stainCount = static_cast<std::int32_t>(stains.size());
    batch.pixels = joined(cases, &CaseNuclei::pixels);
    batch.likeness = joined(cases, &CaseNuclei::likeness);
    return batch;
}

Batch subset(const Batch& batch, const std::vector<std::int32_t>& nodes) {
    const at::Tensor rows = toTensor(nodes, batch.features.device());
    const DerivedGraph kept = induced(batch.graph, nodes);
    Batch part{.features = batch.features.index_select(0, rows),
               .walk = batch.walk.index_select(0, rows),
               .graph = kept.graph,
               .nodeCounts = std::vector<std::int64_t>(batch.nodeCounts.size()),
               .caseOfNode = pick(batch.caseOfNode, nodes),
               .stainOfNode = pick(batch.stainOfNode, nodes),
               .stainCount = batch.stainCount};
    for (const std::int32_t owner : part.caseOfNode)
        ++part.nodeCounts[owner];
    if (batch.pixels.defined())
        part.pixels = batch.pixels.index_select(0, rows.cpu());
    if (batch.likeness.defined())
        part.likeness = batch.likeness.index_select(0, toTensor(kept.origins, rows.device()));
    return part;
}

} // namespace stainscope::nn
