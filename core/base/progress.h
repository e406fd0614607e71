#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <stop_token>
#include <string_view>
#include <utility>

namespace stainscope {

/// Unwinds a job that the user has cancelled. Not an Error: there is nothing to tell them.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "Cancelled"; }
};

/// How long work says how far it is, and learns that it should stop. The default does neither.
class Progress {
public:
    /// Called on the working thread. An empty activity means that the last one goes on.
    using Listener = std::function<void(double fraction, std::string_view activity)>;

    Progress() = default;
    explicit Progress(Listener listener, std::stop_token stop = {})
        : listener_(std::move(listener)), stop_(std::move(stop)) {}

    /// Throws Cancelled once a stop has been asked for.
    void report(double fraction, std::string_view activity = {}) const {
        throwIfCancelled();
        if (listener_)
            listener_(start_ + fraction * length_, activity);
    }

    void throwIfCancelled() const {
        if (stop_.stop_requested())
            throw Cancelled();
    }

    /// For a part of the work, whose 0 to 1 is `from` to `to` of the whole.
    [[nodiscard]] Progress slice(double from, double to) const {
        Progress part = *this;
        part.start_ = start_ + from * length_;
        part.length_ = (to - from) * length_;
        return part;
    }

    [[nodiscard]] Progress step(std::size_t index, std::size_t count) const {
        const double share = 1.0 / static_cast<double>(count);
        return slice(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
    }

private:
    Listener listener_;
    std::stop_token stop_;
    double start_ = 0;
    double length_ = 1;
};

} // namespace stainscope
