#pragma once

#include "core/nn/graph/case_graph.h"
#include "core/nn/training/trainer.h"

#include <filesystem>
#include <mutex>
#include <optional>

namespace stainscope::nn {

/// A cohort's graphs. Edges are computed once and kept in `folder`; whole cases stay in memory only
/// until they fill `memoryBytes`. Safe on several threads.
class CaseStore {
public:
    CaseStore(const Dataset& dataset, Settings settings, at::Device device,
              std::filesystem::path folder, std::size_t memoryBytes = std::size_t{1} << 30);

    CaseGraph get(std::size_t index, const Progress& progress = {});

private:
    struct Slot {
        std::mutex mutex;
        std::optional<CaseGraph> graph;
    };

    CaseEdges edgesOf(std::size_t index, const CaseFeatures& features, const CaseNodes& nodes,
                      const Progress& progress) const;

    const Dataset& dataset_;
    Settings settings_;
    at::Device device_;
    std::filesystem::path folder_;
    std::vector<Slot> slots_;
    /// Guards the dataset's loader and `freeBytes_`.
    std::mutex mutex_;
    std::size_t freeBytes_;
};

} // namespace stainscope::nn
