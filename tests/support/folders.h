#pragma once

#include <QTemporaryDir>

#include <filesystem>

namespace stainscope::test {

std::filesystem::path sourceFolder();
std::filesystem::path buildFolder();

/// The public data that STAINSCOPE_TEST_DATA names; empty when it is unset.
std::filesystem::path dataFolder();

/// A fresh folder that is removed with the object.
class ScratchFolder {
public:
    [[nodiscard]] std::filesystem::path path() const { return folder_.path().toStdU16String(); }
    std::filesystem::path operator/(const std::filesystem::path& name) const {
        return path() / name;
    }

private:
    QTemporaryDir folder_;
};

} // namespace stainscope::test
