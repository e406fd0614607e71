#pragma once

#include <QLineEdit>

#include <optional>

namespace stainscope {

/// Takes micrometres a pixel, with a decimal point or comma.
class MppEdit : public QLineEdit {
    Q_OBJECT

public:
    explicit MppEdit(std::optional<double> mpp);

    /// Empty if nothing is typed, or if there is a problem().
    [[nodiscard]] std::optional<double> mpp() const;
    /// Why what is typed cannot be a microscope's scale. Empty if it can, or if nothing is typed.
    [[nodiscard]] QString problem() const;
};

} // namespace stainscope
