#include "ui/window/theme.h"

#include "core/io/files.h"
#include "viz/view/colours.h"

#include <QApplication>
#include <QPalette>
#include <QStyleHints>

namespace stainscope {

namespace {

struct Colours {
    QRgb window, base, hover, border, handle, accent, primary, selection, caution;
};

constexpr Colours lightColours{0xf6f7f9, 0xffffff, 0xe9ebef, 0xd8dbe1, 0xb9bec7,
                               0x2f62c9, 0x2f62c9, 0xdbe5f9, 0xfcefdc};
constexpr Colours darkColours{0x222429, 0x1a1c20, 0x30333a, 0x3b3f47, 0x565b66,
                              0x6c9bf2, 0x3568cf, 0x2c3d5e, 0x3d2f1d};

QPalette makePalette(const Colours& colours, const ViewColours& view) {
    QPalette palette{QColor(colours.window)};
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, view.text);
        palette.setColor(QPalette::Disabled, role, QColor(0x8b909a));
    }
    palette.setColor(QPalette::PlaceholderText, view.faintText);
    palette.setColor(QPalette::Base, colours.base);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::Midlight, colours.hover);
    palette.setColor(QPalette::Mid, colours.border);
    palette.setColor(QPalette::Dark, colours.handle);
    for (const auto role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
        palette.setColor(role, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.base);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    const bool dark = theme == Theme::System
                          ? QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark
                          : theme == Theme::Dark;
    const Colours& colours = dark ? darkColours : lightColours;
    const ViewColours view = dark ? ViewColours::dark() : ViewColours::light();

    // A style sheet reads the palette only when it is set.
    qApp->setStyleSheet({});
    QApplication::setStyle("Fusion");
    QApplication::setPalette(makePalette(colours, view));
    qApp->setStyleSheet(QString::fromStdString(readFile(":/style.qss"))
                            .replace("@warning", view.warning.name())
                            .replace("@caution", QColor(colours.caution).name())
                            .replace("@primary", QColor(colours.primary).name())
                            .replace("@selection", QColor(colours.selection).name()));
}

} // namespace stainscope
