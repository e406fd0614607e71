#pragma once

#include "core/base/error.h"
#include "tests/support/folders.h"

#include <QString>
#include <QTest>

#include <cmath>

/// For initTestCase() of a *real_data_test.cpp, which CTest then lists as skipped.
#define SKIP_WITHOUT_TEST_DATA() \
    if (stainscope::test::dataFolder().empty()) \
    QSKIP("STAINSCOPE_TEST_DATA is not set")

#define VERIFY_NEAR(actual, expected, tolerance) \
    QCOMPARE_LE(std::abs(static_cast<double>(actual) - static_cast<double>(expected)), tolerance)

/// Passes if `statement` throws an Error whose message holds `words`.
#define VERIFY_ERROR(statement, words) \
    do { \
        const QString message = stainscope::test::errorOf([&] { (void)(statement); }); \
        QVERIFY2(message.contains(words), qPrintable(message)); \
    } while (false)

namespace stainscope::test {

QString errorOf(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

} // namespace stainscope::test
