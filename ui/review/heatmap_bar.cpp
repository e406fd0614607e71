#include "ui/review/heatmap_bar.h"

#include "ui/widgets/text.h"

#include <QHBoxLayout>

#include <algorithm>

namespace stainscope {

HeatmapBar::HeatmapBar(Document& document, QWidget* parent) : QWidget(parent), document_(document) {
    maps_->setObjectName("heatmapChoice");
    maps_->setAccessibleName(tr("Heatmap"));
    maps_->setPlaceholderText(tr("No heatmap"));
    maps_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    maps_->setMinimumContentsLength(20);
    threshold_->setToolTip(tr("Leaves out what scores below this share of the range"));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 12, 4);
    layout->addWidget(maps_);
    const auto addSlider = [&](QSlider* slider, const QString& name, double value) {
        slider->setRange(0, 100);
        slider->setValue(qRound(value * 100));
        slider->setAccessibleName(name);
        slider->setMaximumWidth(160);
        connect(slider, &QSlider::valueChanged, this,
                [this] { Q_EMIT heatmapStyleChanged(heatmapStyle()); });
        layout->addSpacing(10);
        layout->addWidget(plainLabel(name, TextRole::Faint));
        layout->addWidget(slider, 100);
    };
    addSlider(opacity_, tr("Opacity"), HeatmapStyle().opacity);
    addSlider(threshold_, tr("Threshold"), HeatmapStyle().threshold);
    layout->addStretch(1);

    connect(maps_, &QComboBox::activated, this, [this](int index) { choose(choices_.at(index)); });
    connect(&document, &Document::analysisChanged, this, &HeatmapBar::listChoices);
    connect(&document, &Document::layerChanged, this, [this] {
        const auto layer = static_cast<std::size_t>(document_.layer());
        if (chosen_.kind == HeatmapChoice::Kind::Layer && chosen_.layer != layer)
            choose({HeatmapChoice::Kind::Layer, layer});
    });
    setEnabled(false);
}

HeatmapStyle HeatmapBar::heatmapStyle() const {
    return {.opacity = opacity_->value() / 100.0, .threshold = threshold_->value() / 100.0};
}

void HeatmapBar::listChoices() {
    const auto analysis = document_.analysis();
    choices_ = analysis ? heatmapChoices(analysis->explanation) : std::vector<HeatmapChoice>();
    maps_->clear();
    for (const HeatmapChoice choice : choices_)
        maps_->addItem(heatmapTitle(analysis->explanation, choice));
    setEnabled(!choices_.empty());
    if (choices_.empty())
        Q_EMIT heatmapChanged(heatmap_ = nullptr);
    else
        choose(chosen_);
}

void HeatmapBar::choose(HeatmapChoice choice) {
    if (choices_.empty())
        return;
    chosen_ = std::ranges::contains(choices_, choice) ? choice : choices_.front();
    maps_->setCurrentIndex(
        static_cast<int>(std::ranges::find(choices_, chosen_) - choices_.begin()));
    if (chosen_.kind == HeatmapChoice::Kind::Layer)
        document_.setLayer(static_cast<int>(chosen_.layer));
    const auto analysis = document_.analysis();
    heatmap_ = makeHeatmap(analysis->explanation, analysis->patches, chosen_);
    Q_EMIT heatmapChanged(heatmap_);
}

} // namespace stainscope
