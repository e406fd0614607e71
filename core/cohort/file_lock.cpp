#include "core/cohort/file_lock.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <chrono>

namespace stainscope {

FileLock::FileLock(const std::filesystem::path& file) : lock_(toQString(file) + ".lock") {
    makeFolder(file.parent_path());
    // A program that is killed before it has signed its lock leaves one that only age gives away.
    lock_.setStaleLockTime(std::chrono::seconds(8));
    if (!lock_.tryLock(std::chrono::seconds(10)))
        throw Error("Cannot change {}: {}.", file.string(),
                    lock_.error() == QLockFile::LockFailedError
                        ? "another program is changing it"
                        : "its folder cannot be written to");
}

} // namespace stainscope
