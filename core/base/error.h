#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace stainscope {

/// A failure that the user can act on. The message is shown as it is, so it is a whole sentence
/// that names the file or case, and the cause.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(std::format_string<Args...> message, Args&&... args)
        : std::runtime_error(std::format(message, std::forward<Args>(args)...)) {}
};

} // namespace stainscope
