#include "core/nn/training/case_store.h"

#include "core/nn/nuclei/nucleus_graph.h"
#include "core/nn/training/saved_work.h"

#include <format>

namespace stainscope::nn {

CaseStore::CaseStore(const Dataset& dataset, Settings settings, at::Device device,
                     std::filesystem::path folder, std::size_t memoryBytes)
    : dataset_(dataset), settings_(std::move(settings)), device_(device),
      folder_(std::move(folder)), slots_(dataset.labels.size()), freeBytes_(memoryBytes) {}

CaseGraph CaseStore::get(std::size_t index, const Progress& progress) {
    Slot& slot = slots_.at(index);
    const std::scoped_lock slotLock(slot.mutex);
    if (slot.graph)
        return *slot.graph;

    const CaseFeatures features = [&] {
        const std::scoped_lock lock(mutex_);
        return dataset_.load(index);
    }();
    CaseGraph graph;
    if (usesNuclei(settings_.architecture)) {
        // Their edges are found about as quickly as they would be read.
        graph = nucleusGraph(features, settings_, dataset_.task);
    } else {
        graph.nodes = gatherNodes(features, dataset_.task.featureWidth);
        graph.edges = edgesOf(index, features, graph.nodes, progress);
    }

    // Training visits cases at random, so evicting one for another would gain nothing.
    const std::size_t bytes = graph.nodes.features.nbytes() + graph.edges.walk.nbytes() +
                              graph.edges.graph.sources.nbytes() + graph.edges.types.nbytes() +
                              (graph.nuclei.pixels.defined() ? graph.nuclei.pixels.nbytes() : 0);
    const std::scoped_lock lock(mutex_);
    if (bytes <= freeBytes_) {
        freeBytes_ -= bytes;
        slot.graph = graph;
    }
    return graph;
}

CaseEdges CaseStore::edgesOf(std::size_t index, const CaseFeatures& features,
                             const CaseNodes& nodes, const Progress& progress) const {
    const GraphSettings& wanted = settings_.graph;
    const SavedWork saved{folder_ / std::format("{}.safetensors", index),
                          std::format("{} {} {} {} {}", nodes.stainOfNode.size(), wanted.neighbours,
                                      std::to_underlying(wanted.edges), wanted.aligned,
                                      wanted.walkLength)};
    if (const auto state = saved.read()) {
        const auto& tensors = state->tensors;
        return {{tensors.at("firstEdge"), tensors.at("sources")},
                tensors.at("types"),
                tensors.at("walk")};
    }
    CaseEdges edges = linkNodes(features, nodes, wanted, device_, progress);
    saved.write({.tensors = {{"firstEdge", edges.graph.firstEdge},
                             {"sources", edges.graph.sources},
                             {"types", edges.types},
                             {"walk", edges.walk}}});
    return edges;
}

} // namespace stainscope::nn
