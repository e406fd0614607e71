#pragma once

#include "core/base/progress.h"

#include <QUrl>

#include <filesystem>
#include <string>
#include <string_view>

namespace stainscope::hub {

struct Access {
    QUrl endpoint;
    /// Sent to the endpoint alone, never to where it redirects. May be empty.
    std::string token;
    std::filesystem::path cacheFolder;
};

/// HF_ENDPOINT or huggingface.co, and the user's cache. An empty token means HF_TOKEN, or else the
/// one that `hf auth login` stored.
Access defaultAccess(const std::string& token = {});

/// Such as `facebook/dinov2-small`.
bool isRepositoryName(std::string_view name);

/// Where the repository's files are once they are whole and verified.
std::filesystem::path folderOf(const Access& access, const std::string& repository);

/// Downloads one file of the main branch into folderOf(), going on from where an earlier attempt
/// stopped. A file that is there needs no network. Blocks, so call it on a worker thread.
/// False if the repository has no such file; any other failure is an Error.
bool fetch(const Access& access, const std::string& repository, std::string_view file,
           const Progress& progress = {});

} // namespace stainscope::hub
