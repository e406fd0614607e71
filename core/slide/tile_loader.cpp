#include "core/slide/tile_loader.h"

#include <QtLogging>

#include <algorithm>
#include <exception>
#include <utility>

namespace stainscope {
namespace {

bool isSameTile(const TileRequest& a, const TileRequest& b) {
    return a.source == b.source && a.key == b.key;
}

} // namespace

TileLoader::TileLoader(int threadCount, std::function<void()> onLoaded)
    : onLoaded_(std::move(onLoaded)) {
    for (int i = 0; i < threadCount; ++i)
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

void TileLoader::want(std::vector<TileRequest> requests) {
    std::ranges::sort(requests, std::greater{}, &TileRequest::rank);
    {
        const std::scoped_lock lock(mutex_);
        for (Work* work : underWay_) {
            const auto isThis = [&](const auto& other) { return isSameTile(other, work->request); };
            if (!work->stop.stop_requested() && std::erase_if(requests, isThis) == 0)
                work->stop.request_stop();
        }
        waiting_.swap(requests);
    }
    wake_.notify_all();
}

void TileLoader::serve(const std::stop_token& stop) {
    while (true) {
        Work work;
        {
            std::unique_lock lock(mutex_);
            wake_.wait(lock, stop, [this] { return !waiting_.empty(); });
            if (stop.stop_requested())
                return;
            work.request = std::move(waiting_.back());
            waiting_.pop_back();
            underWay_.push_back(&work);
        }
        try {
            const std::stop_callback onShutdown(stop, [&] { work.stop.request_stop(); });
            work.request.source->load(work.request.key, Progress({}, work.stop.get_token()));
            onLoaded_();
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the view has moved on.
        } catch (const std::exception& failure) {
            qWarning("A tile could not be loaded: %s", failure.what());
        }
        const std::scoped_lock lock(mutex_);
        std::erase(underWay_, &work);
    }
}

} // namespace stainscope
