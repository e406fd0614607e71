#include "ui/export/tray_window.h"

#include "ui/charts/figure_actions.h"
#include "ui/widgets/text.h"
#include "viz/figures/save_figure.h"

#include <QAction>
#include <QComboBox>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

namespace stainscope {
namespace {

constexpr int previewDpi = 96;

QPushButton* button(const QString& name, const QString& text, const QKeySequence& keys = {}) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setAutoDefault(false);
    if (!keys.isEmpty()) {
        made->setShortcut(keys);
        made->setToolTip(keys.toString(QKeySequence::NativeText));
    }
    return made;
}

} // namespace

TrayWindow::TrayWindow(FigureTray& tray, JobQueue& jobs)
    : tray_(tray), jobs_(jobs), list_(new QListWidget),
      up_(button("panelUp", tr("Earlier"), tr("Alt+Up"))),
      down_(button("panelDown", tr("Later"), tr("Alt+Down"))),
      remove_(button("removePanel", tr("Remove"), QKeySequence::Delete)), width_(new QSpinBox),
      columns_(new QSpinBox), letters_(new QComboBox), preview_(plainLabel({}, TextRole::Faint)),
      facts_(paragraph({}, TextRole::Faint)), warning_(paragraph({}, TextRole::Warning)),
      output_(new QWidget) {
    setWindowTitle(tr("Figure tray"));
    auto* buttons = new QHBoxLayout(output_);
    buttons->setContentsMargins({});
    const auto actions = figureActions(jobs, this, tr("figure"), [this] { return sheet().figure; });
    for (QAction* action : actions.first(2)) {
        QPushButton* made = button({}, action->text());
        connect(made, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(made);
    }
    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addLayout(makeList(), 1);
    column->addLayout(makeChoices());
    column->addWidget(facts_);
    column->addWidget(warning_);
    column->addWidget(output_);
    side->setFixedWidth(std::max(320, side->minimumSizeHint().width()));

    preview_->setObjectName("preview");
    preview_->setAccessibleName(tr("Preview of the figure"));
    preview_->setAlignment(Qt::AlignCenter);
    auto* scroller = new QScrollArea;
    scroller->setWidget(preview_);
    scroller->setWidgetResizable(true);
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(side);
    layout->addWidget(scroller, 1);
    resize(1100, 720);
    connect(&tray, &FigureTray::changed, this, &TrayWindow::showPanels);
}

QLayout* TrayWindow::makeList() {
    list_->setAccessibleName(tr("Panels"));
    list_->setWordWrap(true);
    connect(list_, &QListWidget::currentRowChanged, this, &TrayWindow::enableButtons);
    connect(up_, &QPushButton::clicked, this, [this] { movePanel(-1); });
    connect(down_, &QPushButton::clicked, this, [this] { movePanel(1); });
    connect(remove_, &QPushButton::clicked, this, [this] { tray_.remove(list_->currentRow()); });
    auto* buttons = new QHBoxLayout;
    for (QPushButton* each : {up_, down_, remove_})
        buttons->addWidget(each);
    auto* layout = new QVBoxLayout;
    layout->addWidget(list_, 1);
    layout->addLayout(buttons);
    return layout;
}

QLayout* TrayWindow::makeChoices() {
    auto* usual = new QComboBox;
    usual->setObjectName("journalWidth");
    usual->addItem(tr("One column"), 89);
    usual->addItem(tr("One and a half columns"), 136);
    usual->addItem(tr("Two columns"), 183);
    usual->setPlaceholderText(tr("Other"));
    width_->setObjectName("millimetres");
    width_->setRange(50, 400);
    width_->setSuffix(tr(" mm"));
    width_->setKeyboardTracking(false);
    connect(width_, &QSpinBox::valueChanged, usual,
            [usual](int value) { usual->setCurrentIndex(usual->findData(value)); });
    connect(usual, &QComboBox::currentIndexChanged, width_, [this, usual](int index) {
        if (index >= 0)
            width_->setValue(usual->currentData().toInt());
    });
    connect(usual, &QComboBox::activated, columns_,
            [this](int index) { columns_->setValue(index == 0 ? 1 : 2); });
    width_->setValue(qRound(SheetLayout().millimetres));
    columns_->setRange(1, 6);
    columns_->setValue(SheetLayout().columns);
    letters_->addItems({"A, B, C", "a, b, c"});
    connect(width_, &QSpinBox::valueChanged, this, &TrayWindow::showPreview);
    connect(columns_, &QSpinBox::valueChanged, this, &TrayWindow::showPreview);
    connect(letters_, &QComboBox::currentIndexChanged, this, &TrayWindow::showPanels);

    auto* form = new QFormLayout;
    form->addRow(tr("&Journal width"), usual);
    form->addRow(tr("&Width"), width_);
    form->addRow(tr("Panels in a &row"), columns_);
    form->addRow(tr("&Letters"), letters_);
    return form;
}

PanelSheet TrayWindow::sheet() const {
    return panelSheet(tray_.figures(), {.millimetres = static_cast<double>(width_->value()),
                                        .columns = columns_->value(),
                                        .capitals = letters_->currentIndex() == 0});
}

void TrayWindow::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    showPanels();
}

void TrayWindow::movePanel(int step) {
    const int row = list_->currentRow();
    list_->setCurrentRow(row + step);
    tray_.swap(row, row + step);
}

void TrayWindow::showPanels() {
    const int row = list_->currentRow();
    list_->clear();
    std::size_t lettered = 0;
    for (const FigureTray::Panel& panel : tray_.panels()) {
        const QString reason = tray_.reasonToWithhold(panel);
        list_->addItem(reason.isEmpty() ? panelLetter(lettered++, letters_->currentIndex() == 0) +
                                              "   " + panel.name
                                        : tr("%1 (%2)").arg(panel.name, reason));
    }
    list_->setCurrentRow(std::min(std::max(row, 0), list_->count() - 1));
    enableButtons();
    showPreview();
}

void TrayWindow::enableButtons() {
    const int row = list_->currentRow();
    up_->setEnabled(row > 0);
    down_->setEnabled(row >= 0 && row + 1 < list_->count());
    remove_->setEnabled(row >= 0);
}

void TrayWindow::showPreview() {
    drawing_.cancel();
    const bool isEmpty = tray_.figures().empty();
    output_->setEnabled(!isEmpty);
    showText(facts_, {});
    showText(warning_, {});
    preview_->setText(isEmpty ? tr("Add the view with Ctrl+T, or right-click any chart.")
                              : tr("Drawing…"));
    if (isEmpty || !isVisible())
        return;

    const auto [figure, labelPoints] = sheet();
    const QSize paper = (figure.size / figurePointsPerInch * 25.4).toSize();
    showText(facts_, tr("%1 × %2 mm, with labels of %L3 pt.")
                         .arg(paper.width())
                         .arg(paper.height())
                         .arg(labelPoints, 0, 'f', 1));
    constexpr double leastLegiblePoints = 5.95;
    constexpr int pageMillimetres = 247;
    if (labelPoints < leastLegiblePoints)
        showText(warning_, tr("A panel is too wide to stay legible. Choose a wider figure."));
    else if (paper.height() > pageMillimetres)
        showText(warning_, tr("This is taller than a journal's page."));
    const double ratio = devicePixelRatio();
    drawing_ = jobs_.start(
        Lane::Read, {}, this,
        [drawing = figure.paintsOnAnyThread ? figure : recorded(figure), ratio](const Progress&) {
            return renderFigure(drawing, qRound(previewDpi * ratio));
        },
        [this, ratio](QImage image) {
            image.setDevicePixelRatio(ratio);
            preview_->setPixmap(QPixmap::fromImage(std::move(image)));
        });
}

} // namespace stainscope
