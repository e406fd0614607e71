#pragma once

#include <QLockFile>

#include <filesystem>

namespace stainscope {

/// Keeps other programs from changing `file` while this one reads, changes and writes it. A lock
/// that a killed program has left is taken over.
class FileLock {
public:
    /// Makes missing folders. Throws an Error if it cannot, or after waiting for ten seconds.
    explicit FileLock(const std::filesystem::path& file);

private:
    QLockFile lock_;
};

} // namespace stainscope
