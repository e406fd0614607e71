#pragma once

#include "core/slide/tile_source.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace stainscope {

struct TileRequest {
    std::shared_ptr<TileSource> source;
    TileKey key;
    /// The lowest is loaded first.
    double rank = 0;
};

/// Loads the tiles that one view wants into their cache, on threads of its own.
class TileLoader {
public:
    /// `onLoaded` is called on a loading thread, after each tile.
    TileLoader(int threadCount, std::function<void()> onLoaded);

    /// Replaces the earlier requests. A tile that is under way and no longer wanted is given up
    /// after the read in progress.
    void want(std::vector<TileRequest> requests);

private:
    struct Work {
        TileRequest request;
        std::stop_source stop;
    };

    void serve(const std::stop_token& stop);

    std::function<void()> onLoaded_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    /// The most urgent last.
    std::vector<TileRequest> waiting_;
    std::vector<Work*> underWay_;
    /// Last, so that they end before the rest is destroyed.
    std::vector<std::jthread> threads_;
};

} // namespace stainscope
