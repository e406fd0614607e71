// The commands of ViewerActions. Where QuPath has a key for one, it is the same here.

#include "ui/viewer/viewer_actions.h"

#include <numbers>
#include <utility>

namespace stainscope {

void ViewerActions::addZoom() {
    const auto zoomBy = [this](double factor) {
        return [this, factor] { navigator_.zoomAndTurn(active(), factor, 0); };
    };
    QList<QAction*> objectives;
    for (const int power : {1, 2, 4, 10, 20, 40})
        objectives << add(
            {.name = QString("objective%1").arg(power),
             .text = tr("%1×").arg(power),
             .keys = {Qt::Key_1 + static_cast<int>(objectives.size())},
             .run = [this, power] { navigator_.setObjective(active(), power); },
             .isPossible = [this] { return state_.slides()[active()].mpp.has_value(); }});
    view_ << add({"zoomIn",
                  tr("Zoom &in"),
                  {Qt::Key_Plus, Qt::Key_Equal},
                  zoomBy(std::numbers::sqrt2)})
          << add({"zoomOut", tr("Zoom &out"), {Qt::Key_Minus}, zoomBy(1 / std::numbers::sqrt2)})
          << add({.name = "zoomToFit",
                  .text = tr("Zoom to &fit"),
                  .keys = {Qt::Key_0},
                  .run = [this] { state_.fit(); },
                  .buttonText = tr("Fit")})
          << submenu("objectiveMenu", tr("O&bjective"), objectives);
}

void ViewerActions::addRotation() {
    const auto turnBy = [this](double degrees) {
        return [this, degrees] { navigator_.zoomAndTurn(active(), 1, degrees); };
    };
    const auto upright = [this] {
        navigator_.zoomAndTurn(active(), 1, -state_.camera(active()).degrees);
    };
    view_ << submenu(
        "rotationMenu", tr("&Rotate"),
        {add({"turnLeft", tr("15° to the &left"), {Qt::Key_BracketLeft}, turnBy(-15)}),
         add({"turnRight", tr("15° to the &right"), {Qt::Key_BracketRight}, turnBy(15)}),
         add({"quarterTurn", tr("A &quarter turn"), {}, turnBy(90)}),
         add({"upright", tr("&Upright"), {Qt::SHIFT | Qt::Key_R}, upright})});
}

void ViewerActions::addLayout() {
    const Test hasSeveral = [this] { return state_.slides().size() > 1; };
    const auto grid = [&](const QString& text, int columns) {
        const auto choose = [columns](ViewOptions& options) { options.columns = columns; };
        return add({QString("columns%1").arg(columns),
                    text,
                    {},
                    [this, choose] { state_.changeOptions(choose); },
                    [this, columns] { return state_.options().columns == columns; }});
    };
    const auto isShown = [this](std::size_t slide) {
        return !state_.options().hiddenSlides.contains(slide);
    };
    const auto canToggle = [this, isShown](std::size_t slide) {
        return !isShown(slide) || state_.options().hiddenSlides.size() + 1 < state_.slides().size();
    };
    const auto toggle = [this](std::size_t slide) {
        state_.changeOptions([slide](ViewOptions& options) {
            if (options.hiddenSlides.erase(slide) == 0)
                options.hiddenSlides.insert(slide);
        });
    };
    const auto activateNext = [this](ViewOptions& options) {
        do
            options.activeSlide = (options.activeSlide + 1) % state_.slides().size();
        while (options.hiddenSlides.contains(options.activeSlide));
    };
    constexpr int oneRow = 1000;
    view_ << separator()
          << add({"lockPanes",
                  tr("&Lock panes together"),
                  {Qt::CTRL | Qt::ALT | Qt::Key_S},
                  [this] { state_.setLocked(!state_.isLocked()); },
                  [this] { return state_.isLocked(); },
                  hasSeveral,
                  tr("Lock")})
          << addToggle("maximisePane", tr("Ma&ximise pane"), {Qt::Key_X}, &ViewOptions::isMaximised,
                       hasSeveral)
          << add({.name = "nextStain",
                  .text = tr("&Next stain"),
                  .keys = {Qt::SHIFT | Qt::Key_X},
                  .run = [this, activateNext] { state_.changeOptions(activateNext); },
                  .isPossible = hasSeveral})
          << submenu("gridMenu", tr("&Grid"),
                     {grid(tr("&Automatic"), 0), grid(tr("One &row"), oneRow),
                      grid(tr("&1 column"), 1), grid(tr("&2 columns"), 2),
                      grid(tr("&3 columns"), 3), grid(tr("&4 columns"), 4)})
          << slideMenu(tr("&Stains"), isShown, canToggle, toggle);
}

bool ViewerActions::canBeGuest(std::size_t slide) const {
    return slide != active() && state_.slides()[slide].slide && state_.slides()[active()].slide;
}

std::optional<std::size_t> ViewerActions::guestFrom(std::size_t first) const {
    const std::size_t count = state_.slides().size();
    for (std::size_t step = 0; step < count; ++step)
        if (canBeGuest((first + step) % count))
            return (first + step) % count;
    return {};
}

void ViewerActions::compare(Mixing mixing, std::size_t firstGuest) {
    const std::optional<std::size_t> guest = guestFrom(firstGuest);
    state_.changeOptions([&](ViewOptions& options) {
        options.comparison = {guest ? mixing : Mixing::Off, active(), guest.value_or(0)};
    });
}

void ViewerActions::addComparison() {
    const Comparison& now = state_.options().comparison;
    const Test hasGuest = [this, &now] { return now.mixing != Mixing::Off || guestFrom(0); };
    const auto mode = [&](const char* name, const QString& text, Mixing mixing) {
        return add({name,
                    text,
                    {},
                    [this, &now, mixing] { compare(mixing, now.guest); },
                    [&now, mixing] { return now.mixing == mixing; },
                    hasGuest});
    };
    const auto nextMode = [this, &now] {
        compare(now.mixing == Mixing::Flicker
                    ? Mixing::Off
                    : static_cast<Mixing>(std::to_underlying(now.mixing) + 1),
                now.guest);
    };
    const auto chooseGuest = [this, &now](std::size_t slide) {
        compare(now.mixing == Mixing::Off ? Mixing::Blend : now.mixing, slide);
    };
    const auto isGuest = [&now](std::size_t slide) {
        return now.mixing != Mixing::Off && now.guest == slide;
    };
    view_ << submenu("comparisonMenu", tr("T&wo stains in one pane"),
                     {mode("mixingOff", tr("&Off"), Mixing::Off),
                      mode("blend", tr("&Blend"), Mixing::Blend),
                      mode("swipe", tr("&Swipe"), Mixing::Swipe),
                      mode("flicker", tr("&Flicker"), Mixing::Flicker),
                      add({"nextMixing",
                           tr("Blend, swipe, flicker in &turn"),
                           {Qt::Key_C},
                           nextMode,
                           {},
                           hasGuest,
                           tr("Compare")}),
                      separator(),
                      slideMenu(
                          tr("S&econd stain"), isGuest,
                          [this](std::size_t slide) { return canBeGuest(slide); }, chooseGuest),
                      add({"nextGuest",
                           tr("&Next second stain"),
                           {Qt::SHIFT | Qt::Key_C},
                           [&now, chooseGuest] { chooseGuest(now.guest + 1); },
                           {},
                           hasGuest})});
    view_ << separator()
          << addToggle("showHeatmap", tr("&Heatmap"), {Qt::Key_H}, &ViewOptions::showsHeatmap,
                       [this] { return state_.hasHeatmap(); })
          << addToggle("showTissueMask", tr("&Tissue mask"), {Qt::Key_T},
                       &ViewOptions::showsTissueMask, {}, tr("Mask"))
          << addToggle("showOverview", tr("O&verview map"), {}, &ViewOptions::showsOverview);
}

void ViewerActions::addTools() {
    const auto tool = [&](const char* name, const QString& text, QList<QKeySequence> keys,
                          Tool which) {
        return add({name, text, std::move(keys), [this, which] { tools_.setTool(which); },
                    [this, which] { return tools_.tool() == which; }});
    };
    const auto shape = [&](const char* name, const QString& text, Qt::Key key, Shape which) {
        return add({name,
                    text,
                    {key},
                    [this, which] { tools_.setShape(which); },
                    [this, which] { return tools_.shape() == which; },
                    // Otherwise these keys draw annotations.
                    [this] { return tools_.isDrawing(); }});
    };
    toolMenu_ << tool("moveTool", tr("&Move"), {Qt::Key_M}, Tool::Move)
              << tool("whatIfTool", tr("&What if: leave out a region"), {}, Tool::WhatIf)
              << tool("tissueInTool", tr("Draw tissue &in"), {}, Tool::TissueIn)
              << tool("tissueOutTool", tr("Draw tissue &out"), {}, Tool::TissueOut)
              << tool("landmarkTool", tr("Repair alignment with &landmarks"), {Qt::Key_Period},
                      Tool::Landmarks)
              << submenu("regionShapeMenu", tr("Shape of the regio&n"),
                         {shape("polygon", tr("&Polygon"), Qt::Key_P, Shape::Polygon),
                          shape("rectangle", tr("&Rectangle"), Qt::Key_R, Shape::Rectangle),
                          shape("ellipse", tr("&Ellipse"), Qt::Key_O, Shape::Ellipse)})
              << separator()
              << add({.name = "setMpp",
                      .text = tr("&Set µm/px…"),
                      .run = [this] { Q_EMIT mppRequested(active()); },
                      .isPossible = [this] { return state_.slides()[active()].slide != nullptr; }});
}

} // namespace stainscope
