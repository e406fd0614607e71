#pragma once

#include <boost/pfr/core.hpp>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

/// Packs plain structs of numbers, strings and vectors into bytes, and back. The bytes follow the
/// struct's layout, so they suit caches only: whoever changes a struct changes its cache key.
namespace stainscope::record {

template <class T>
concept Flat = std::is_trivially_copyable_v<T>;

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

template <class T>
void append(std::string& bytes, const T& value) {
    if constexpr (Flat<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Sequence<T>) {
        append(bytes, std::uint64_t{value.size()});
        if constexpr (Flat<typename T::value_type>)
            bytes.append(reinterpret_cast<const char*>(value.data()),
                         value.size() * sizeof(typename T::value_type));
        else
            for (const auto& element : value)
                append(bytes, element);
    } else {
        boost::pfr::for_each_field(value, [&](const auto& field) { append(bytes, field); });
    }
}

inline bool takeBytes(std::string_view& bytes, void* destination, std::size_t count) {
    if (count > bytes.size())
        return false;
    if (count > 0)
        std::memcpy(destination, bytes.data(), count);
    bytes.remove_prefix(count);
    return true;
}

template <class T>
bool take(std::string_view& bytes, T& value) {
    bool whole = true;
    if constexpr (Flat<T>) {
        whole = takeBytes(bytes, &value, sizeof value);
    } else if constexpr (Sequence<T>) {
        std::uint64_t size = 0;
        if (!take(bytes, size) || size > bytes.size())
            return false;
        value.resize(size);
        if constexpr (Flat<typename T::value_type>)
            whole = takeBytes(bytes, value.data(), size * sizeof(typename T::value_type));
        else
            for (auto& element : value)
                whole = whole && take(bytes, element);
    } else {
        boost::pfr::for_each_field(value,
                                   [&](auto& field) { whole = whole && take(bytes, field); });
    }
    return whole;
}

std::string pack(const auto&... values) {
    std::string bytes;
    (append(bytes, values), ...);
    return bytes;
}

/// Empty unless `bytes` is exactly one T.
template <class T>
std::optional<T> unpack(std::string_view bytes) {
    T value;
    if (!take(bytes, value) || !bytes.empty())
        return std::nullopt;
    return value;
}

} // namespace stainscope::record
