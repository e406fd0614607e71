#pragma once

#include "ui/window/main_window.h"

#include <filesystem>
#include <functional>

namespace stainscope {

/// Waits until what the window is opening has been aligned, analysed if there is a model, and
/// drawn, and saves the window's picture. `onEnd` gets why that failed, or an empty string.
void takeScreenshot(MainWindow& window, const std::filesystem::path& path,
                    const std::function<void(const QString& failure)>& onEnd);

} // namespace stainscope
