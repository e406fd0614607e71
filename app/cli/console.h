#pragma once

#include "core/base/progress.h"
#include "core/io/table.h"

#include <nlohmann/json_fwd.hpp>

#include <chrono>
#include <string>
#include <string_view>

namespace stainscope::cli {

/// Results go to standard output; progress and messages go to standard error.
class Console {
public:
    /// Set by `--json`.
    bool json = false;

    /// Prints whichever of the two the user asked for.
    void result(const nlohmann::json& asJson, const ResultTable& asTable);
    void message(std::string_view text);

    /// A bar on a terminal, and a line now and then in a log.
    Progress progress();
    void clearProgress();

private:
    using Clock = std::chrono::steady_clock;

    void showProgress(double fraction);

    Clock::time_point started_ = Clock::now();
    Clock::time_point lastShown_ = started_;
    std::string activity_;
    bool barIsShown_ = false;
};

/// Aligned columns, for reading.
std::string toText(const ResultTable& table);

} // namespace stainscope::cli
