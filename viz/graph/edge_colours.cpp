#include "viz/graph/edge_colours.h"

#include <QObject>

#include <utility>

namespace stainscope {

QColor edgeColour(EdgeType type) {
    constexpr std::array<QRgb, 3> colours{0xE5392E, 0x1E88E5, 0x5B1A8C};
    return colours.at(std::to_underlying(type));
}

QString edgeTypeName(EdgeType type) {
    const std::array names{QObject::tr("Region"), QObject::tr("Feature"), QObject::tr("Both")};
    return names.at(std::to_underlying(type));
}

} // namespace stainscope
