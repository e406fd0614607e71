#pragma once

#include "core/pipeline/measures.h"

#include <QComboBox>

namespace stainscope {

/// Offers the mean of the layers, and each layer.
class LayerBox : public QComboBox {
    Q_OBJECT

public:
    explicit LayerBox(QWidget* parent = nullptr);

    /// Keeps the choice if it is still offered.
    void setLayerCount(std::size_t count);
    [[nodiscard]] LayerChoice layer() const;
    void setLayer(std::size_t layer);
};

} // namespace stainscope
