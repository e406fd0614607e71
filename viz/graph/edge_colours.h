#pragma once

#include "core/nn/explanation.h"

#include <QColor>
#include <QString>

#include <array>

namespace stainscope {

constexpr std::array edgeTypes{EdgeType::Region, EdgeType::Feature, EdgeType::Both};

constexpr QColor keptPatchColour{20, 20, 24};
constexpr QColor droppedPatchColour{150, 150, 155};

/// Red, blue and purple as in the paper, but of three lightnesses, for the colour-blind.
QColor edgeColour(EdgeType type);
QString edgeTypeName(EdgeType type);

} // namespace stainscope
