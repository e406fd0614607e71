#include "tests/support/folders.h"

namespace stainscope::test {

std::filesystem::path sourceFolder() {
    return SOURCE_FOLDER;
}

std::filesystem::path buildFolder() {
    return BUILD_FOLDER;
}

std::filesystem::path dataFolder() {
    return qEnvironmentVariable("STAINSCOPE_TEST_DATA").toStdU16String();
}

} // namespace stainscope::test
