#pragma once

#include <QColor>

#include <string_view>

namespace stainscope {

/// Viridis, for `position` from 0 (dark violet) to 1 (yellow).
QColor sequentialColour(double position);

/// For `position` from -1 (blue) through 0 (near white) to 1 (red), even in lightness on each side.
QColor divergingColour(double position);

/// The same for a name in every case, chart and run, however it is cased or punctuated.
QColor stainColour(std::string_view stain);

/// By a class's position in its model. Of two classes, the first is blue and the second red, as in
/// divergingColour().
QColor classColour(int index);

/// What surrounds the tissue. The default is for paper.
struct ViewColours {
    QColor ground{255, 255, 255};
    QColor caption{240, 241, 243};
    QColor text{28, 30, 34};
    QColor faintText{92, 97, 105};
    QColor warning{166, 68, 0};

    static ViewColours light();
    static ViewColours dark();

    friend bool operator==(const ViewColours&, const ViewColours&) = default;
};

} // namespace stainscope
