#include "ui/measure/dab_card.h"

#include "ui/measure/stain_choices.h"
#include "ui/widgets/text.h"
#include "viz/charts/axis_scale.h"

#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QSlider>

#include <cmath>
#include <utility>

namespace stainscope {
namespace {

/// With three digits that mean something, down to a few cells' worth.
QString squareMmText(double area) {
    return formatValue(area, area >= 10 ? 1 : area >= 1 ? 2 : area >= 0.1 ? 3 : 4);
}

QLabel* shareLabel(const QString& name) {
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setAlignment(Qt::AlignRight | Qt::AlignTop);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance("100.0%"));
    return label;
}

} // namespace

DabCard::DabCard(const std::string& stain, StainChoices& choices, QWidget* parent)
    : QWidget(parent), stain_(stain), choices_(choices), slider_(new QSlider(Qt::Horizontal)),
      threshold_(new QDoubleSpinBox), areaShare_(shareLabel("areaShare")), area_(paragraph()),
      cellShare_(shareLabel("cellShare")), cells_(paragraph()),
      warnings_(paragraph({}, TextRole::Warning)) {
    const QString name = QString::fromStdString(stain);
    setObjectName(name);
    slider_->setRange(dabLevelFrom(lowestDabThreshold), dabLevelFrom(highestDabThreshold));
    slider_->setAccessibleName(tr("DAB threshold of %1").arg(name));
    slider_->setPageStep(5);
    threshold_->setRange(lowestDabThreshold, highestDabThreshold);
    threshold_->setSingleStep(lowestDabThreshold);
    threshold_->setPrefix("≥ ");
    threshold_->setKeyboardTracking(false);
    threshold_->setAccessibleName(tr("DAB threshold of %1, as an optical density").arg(name));
    for (QWidget* control : std::initializer_list<QWidget*>{slider_, threshold_}) {
        control->setToolTip(tr("The optical density from which DAB counts as positive. It holds "
                               "for this stain in every case of the project."));
        // Scrolling the panel must not change what is measured.
        control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }

    auto* swatch = new QLabel;
    QPixmap colour(10, 10);
    colour.fill(stainColour(stain));
    swatch->setPixmap(colour);
    QLabel* title = paragraph(name);
    title->setFont(areaShare_->font());
    auto* heading = new QHBoxLayout;
    heading->setSpacing(6);
    heading->addWidget(swatch);
    heading->addWidget(title, 2);
    heading->addWidget(slider_, 4);
    heading->addWidget(threshold_);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(10);
    grid->setColumnStretch(2, 1);
    grid->addLayout(heading, 0, 0, 1, 3);
    grid->addWidget(plainLabel(tr("Area"), TextRole::Faint), 1, 0, Qt::AlignTop);
    grid->addWidget(areaShare_, 1, 1);
    grid->addWidget(area_, 1, 2);
    grid->addWidget(plainLabel(tr("Cells"), TextRole::Faint), 2, 0, Qt::AlignTop);
    grid->addWidget(cellShare_, 2, 1);
    grid->addWidget(cells_, 2, 2);
    grid->addWidget(warnings_, 3, 0, 1, 3);

    connect(slider_, &QSlider::valueChanged, this,
            [this](int level) { choose(1.0 * level / dabLevelsPerDensity); });
    connect(threshold_, &QDoubleSpinBox::valueChanged, this, &DabCard::choose);
    connect(&choices, &StainChoices::thresholdsChanged, this, &DabCard::refresh);
    refresh();
}

void DabCard::setResult(StainDab result) {
    result_ = std::move(result);
    refresh();
}

bool DabCard::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
        return false;
    event->ignore();
    return true;
}

void DabCard::choose(double threshold) {
    choices_.setThreshold(stain_, threshold);
    choices_.setView(StainView::Kind::DabPositive);
}

void DabCard::refresh() {
    const double threshold = choices_.thresholds().of(stain_);
    const QSignalBlocker quietSlider(slider_);
    const QSignalBlocker quietNumber(threshold_);
    slider_->setValue(dabLevelFrom(threshold));
    threshold_->setValue(threshold);
    slider_->setEnabled(choices_.canSetThresholds());
    threshold_->setEnabled(choices_.canSetThresholds());

    const DabFigures figures = result_.at(threshold);
    const auto percent = [](double share) {
        return std::isnan(share) ? formatValue(share, 0) : tr("%L1%").arg(100 * share, 0, 'f', 1);
    };
    areaShare_->setText(percent(figures.areaShare));
    cellShare_->setText(percent(figures.cellShare));
    area_->setText(std::isnan(figures.areaShare) ? QString()
                                                 : tr("%1 of %2 mm²")
                                                       .arg(squareMmText(figures.positiveArea),
                                                            squareMmText(figures.tissueArea)));
    cells_->setText(std::isnan(figures.positiveCellsPerSquareMm)
                        ? QString()
                        : tr("%L1/mm², %L2 of %L3")
                              .arg(qRound64(figures.positiveCellsPerSquareMm))
                              .arg(qRound64(figures.positiveCells))
                              .arg(qRound64(figures.cells)));
    showText(warnings_, toQStrings(result_.warnings).join(' '));
}

} // namespace stainscope
