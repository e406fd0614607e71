#include "ui/measure/add_measuring.h"

#include "ui/annotations/annotation_set.h"
#include "ui/measure/attention_section.h"
#include "ui/measure/dab_section.h"
#include "ui/measure/focus_section.h"
#include "ui/measure/stain_choices.h"
#include "ui/review/case_page.h"
#include "ui/window/workbench.h"

#include <QActionGroup>
#include <QComboBox>
#include <QCoreApplication>
#include <QFormLayout>
#include <QMenu>
#include <QTabBar>

#include <algorithm>
#include <array>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Measuring)
};

using Kind = StainView::Kind;
using Needs = Workbench::Needs;

struct NamedView {
    const char* name;
    const char* text;
    StainChoices::View view;
};

const std::array<NamedView, 4> views{{
    {"showOwnColours", QT_TRANSLATE_NOOP("Measuring", "Own colours"), {}},
    {"showHaematoxylin", QT_TRANSLATE_NOOP("Measuring", "Haematoxylin alone"), Kind::Haematoxylin},
    {"showEosinOrDab", QT_TRANSLATE_NOOP("Measuring", "Eosin or DAB alone"), Kind::EosinOrDab},
    {"showDabPositive", QT_TRANSLATE_NOOP("Measuring", "DAB-positive tissue"), Kind::DabPositive},
}};

int indexOf(StainChoices::View view) {
    return std::ranges::find(views, view, &NamedView::view) - views.begin();
}

QComboBox* viewBox(StainChoices& choices) {
    auto* box = new QComboBox;
    box->setAccessibleName(Text::tr("View of the stains"));
    for (const NamedView& view : views)
        box->addItem(Text::tr(view.text));
    QObject::connect(box, &QComboBox::activated, &choices,
                     [&choices](int index) { choices.setView(views.at(index).view); });
    QObject::connect(&choices, &StainChoices::viewChanged, box,
                     [box, &choices] { box->setCurrentIndex(indexOf(choices.view())); });
    return box;
}

void addViewCommands(Workbench& bench, StainChoices& choices) {
    QMenu& menu = bench.menu(Workbench::Menu::Measure);
    auto* group = new QActionGroup(&choices);
    for (const NamedView& view : views) {
        QAction* action = bench.addCommand(
            menu,
            {view.name, Text::tr(view.text), {}, Needs::Case, [&] { choices.setView(view.view); }});
        group->addAction(action)->setCheckable(true);
    }
    const auto check = [group, &choices] {
        group->actions().at(indexOf(choices.view()))->setChecked(true);
    };
    QObject::connect(&choices, &StainChoices::viewChanged, group, check);
    check();

    menu.addSeparator();
    bench.addCommand(menu, {"nextStainView", Text::tr("Next view of the stains"), Qt::Key_D,
                            Needs::Case, [&choices] {
                                const int next = indexOf(choices.view()) + 1;
                                choices.setView(views.at(next % views.size()).view);
                            }});
    bench.addCommand(menu, {"toggleDabPositive", Text::tr("Show or hide DAB-positive tissue"),
                            Qt::SHIFT | Qt::Key_D, Needs::Case, [&choices] {
                                const bool isShown = choices.view() == Kind::DabPositive;
                                choices.setView(isShown ? StainChoices::View() : Kind::DabPositive);
                            }});
    menu.addSeparator();
}

QWidget* dabPage(AnnotationSet& annotations, StainChoices& choices) {
    auto* page = new QWidget;
    QComboBox* box = viewBox(choices);
    page->setFocusProxy(box);
    auto* form = new QFormLayout;
    form->addRow(Text::tr("Show"), box);
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addLayout(form);
    column->addWidget(new DabSection(annotations, choices));
    column->addWidget(new AttentionSection(annotations.document(), choices));
    column->addStretch(1);
    return page;
}

} // namespace

void addMeasuring(Workbench& bench) {
    AnnotationSet& annotations = bench.frame()->findChild<CasePage*>()->annotations();
    auto* choices = new StainChoices(bench.document(), bench.viewer(), bench.frame());
    auto* foci = new FocusSection(annotations, bench.viewer());
    const std::array<QWidget*, 2> pages{dabPage(annotations, *choices), foci};

    // Not a stack, which would be as high as its highest page.
    auto* panel = new QWidget;
    auto* tabs = new QTabBar;
    tabs->setAccessibleName(Text::tr("What to measure"));
    tabs->addTab(Text::tr("DAB"));
    tabs->addTab(Text::tr("Focus score"));
    panel->setFocusProxy(tabs);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->addWidget(tabs);
    for (QWidget* page : pages)
        column->addWidget(page, 1);
    foci->hide();
    QObject::connect(tabs, &QTabBar::currentChanged, panel, [pages](int index) {
        pages.at(1 - index)->hide();
        pages.at(index)->show();
    });
    bench.addPanel(Text::tr("Measure"), panel);

    const auto show = [&bench, panel, tabs](int page) {
        tabs->setCurrentIndex(page);
        bench.showPanel(panel);
    };
    addViewCommands(bench, *choices);
    bench.addCommand(Workbench::Menu::Measure,
                     {"measureDab", Text::tr("Measure DAB"), Qt::CTRL | Qt::Key_M, Needs::Case,
                      [show] { show(0); }});
    bench.addCommand(Workbench::Menu::Measure, {"showFocusScore", Text::tr("Focus score"),
                                                Qt::Key_U, Needs::Case, [show] { show(1); }});
    bench.addCommand(
        Workbench::Menu::Measure,
        {"proposeGlandAndFoci", Text::tr("Propose gland and foci"), {}, Needs::Case, [show, foci] {
             show(1);
             foci->propose();
         }});
}

} // namespace stainscope
