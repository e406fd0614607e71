#include "ui/charts/layer_box.h"

#include "viz/charts/measure_charts.h"

namespace stainscope {

LayerBox::LayerBox(QWidget* parent) : QComboBox(parent) {
    setAccessibleName(tr("Layer of the charts"));
    addItem(layerLabel({}));
}

void LayerBox::setLayerCount(std::size_t count) {
    const int items = static_cast<int>(count) + 1;
    if (currentIndex() >= items)
        setCurrentIndex(0);
    while (this->count() > items)
        removeItem(items);
    while (this->count() < items)
        addItem(layerLabel(this->count() - 1));
    setVisible(count > 1);
}

LayerChoice LayerBox::layer() const {
    return currentIndex() > 0 ? LayerChoice(currentIndex() - 1) : std::nullopt;
}

void LayerBox::setLayer(std::size_t layer) {
    if (static_cast<int>(layer) + 1 < count())
        setCurrentIndex(static_cast<int>(layer) + 1);
}

} // namespace stainscope
