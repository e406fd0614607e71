#pragma once

#include <QTabWidget>

namespace stainscope {

/// The right-hand side: a tab for each kind of work, so that only one asks for attention.
class SidePanel : public QTabWidget {
    Q_OBJECT

public:
    explicit SidePanel(QWidget* parent = nullptr);

    /// Brings up the tab that holds `part`.
    void showTabOf(const QWidget* part);
    /// Shows `standIn` in place of `usual` while that has nothing to say, and then `usual` again,
    /// unless the user has chosen a tab meanwhile.
    void setStandIn(const QWidget* usual, const QWidget* standIn, bool isNeeded);

    [[nodiscard]] QSize sizeHint() const override { return {370, 600}; }

private:
    [[nodiscard]] int tabOf(const QWidget* part) const;

    bool isStandingIn_ = false;
};

} // namespace stainscope
