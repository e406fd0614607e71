#pragma once

#include "core/base/progress.h"

#include <cstddef>
#include <functional>

namespace stainscope {

/// Runs `count` tasks of like size, in order, on `threadCount` new threads. The calling thread
/// waits and reports their joint progress. The first failure stops the rest, and is thrown.
void runSideBySide(std::size_t count, int threadCount, const Progress& progress,
                   const std::function<void(std::size_t index, const Progress&)>& task);

} // namespace stainscope
