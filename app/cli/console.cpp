#include "app/cli/console.h"

#include <QString>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace stainscope::cli {
namespace {

using namespace std::chrono_literals;

bool errorsGoToTerminal() {
    return isatty(fileno(stderr)) != 0;
}

/// Names come from files, and must not steer the terminal.
std::string withoutControls(std::string_view text) {
    std::string plain(text);
    std::ranges::replace_if(plain, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
    return plain;
}

QString cellText(const ResultTable::Cell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell))
        return QString::fromStdString(withoutControls(*text));
    const double number = std::get<double>(cell);
    if (std::isnan(number))
        return "-";
    return QString::number(number, 'f', number == std::round(number) ? 0 : 3);
}

} // namespace

std::string toText(const ResultTable& table) {
    std::vector<QStringList> lines(1);
    for (const auto& name : table.header)
        lines.back() << cellText(name);
    for (const auto& row : table.rows) {
        lines.emplace_back();
        for (const auto& cell : row)
            lines.back() << cellText(cell);
    }

    QList<qsizetype> widths(lines.front().size());
    for (const auto& line : lines)
        for (qsizetype column = 0; column < line.size(); ++column)
            widths[column] = std::max(widths[column], line[column].size());

    QString text;
    for (auto& line : lines) {
        for (qsizetype column = 0; column + 1 < line.size(); ++column)
            line[column] = line[column].leftJustified(widths[column]);
        text += line.join("  ") + '\n';
    }
    return text.toStdString();
}

void Console::result(const nlohmann::json& asJson, const ResultTable& asTable) {
    clearProgress();
    if (json)
        std::cout << asJson.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    else
        std::cout << toText(asTable);
}

void Console::message(std::string_view text) {
    clearProgress();
    std::cerr << withoutControls(text) << '\n';
}

Progress Console::progress() {
    return Progress([this](double fraction, std::string_view activity) {
        if (!activity.empty())
            activity_ = withoutControls(activity);
        if (Clock::now() - lastShown_ >= (errorsGoToTerminal() ? 100ms : 5s))
            showProgress(std::clamp(fraction, 0.0, 1.0));
    });
}

void Console::showProgress(double fraction) {
    lastShown_ = Clock::now();
    std::string figures = std::format("{:3.0f}%", fraction * 100);
    if (fraction > 0.02) {
        const auto left = (lastShown_ - started_) * ((1 - fraction) / fraction);
        figures += std::format(" {:%T} left", std::chrono::ceil<std::chrono::seconds>(left));
    }
    if (!errorsGoToTerminal()) {
        std::cerr << std::format("{}  {}\n", figures, activity_);
        return;
    }
    constexpr int barLength = 16;
    const std::string filled(static_cast<std::size_t>(fraction * barLength), '#');
    std::cerr << std::format("\r[{:.<{}}] {}  {:.40}\x1b[K", filled, barLength, figures, activity_);
    barIsShown_ = true;
}

void Console::clearProgress() {
    if (std::exchange(barIsShown_, false))
        std::cerr << "\r\x1b[K";
}

} // namespace stainscope::cli
