#include "core/pipeline/side_by_side.h"

#include <atomic>
#include <chrono>
#include <future>
#include <numeric>
#include <stop_token>
#include <vector>

namespace stainscope {

void runSideBySide(std::size_t count, int threadCount, const Progress& progress,
                   const std::function<void(std::size_t index, const Progress&)>& task) {
    std::vector<std::atomic<double>> fractions(count);
    std::atomic<std::size_t> next = 0;
    std::stop_source stop;
    const auto work = [&] {
        try {
            for (std::size_t i = next++; i < count && !stop.stop_requested(); i = next++) {
                task(i,
                     Progress([&](double fraction, std::string_view) { fractions[i] = fraction; },
                              stop.get_token()));
                fractions[i] = 1;
            }
        } catch (...) {
            // Only the first to fail has a cause to tell: the others were stopped by it.
            if (stop.request_stop())
                throw;
        }
    };

    std::vector<std::future<void>> threads;
    try {
        for (int i = 0; i < threadCount; ++i)
            threads.push_back(std::async(std::launch::async, work));
        for (std::future<void>& thread : threads) {
            while (thread.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
                progress.report(std::accumulate(fractions.begin(), fractions.end(), 0.0) /
                                static_cast<double>(count));
            thread.get();
        }
    } catch (...) {
        stop.request_stop();
        throw;
    }
}

} // namespace stainscope
