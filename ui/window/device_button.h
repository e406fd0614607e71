#pragma once

#include "ui/document/document.h"
#include "ui/document/preferences.h"

#include <QToolButton>

#include <vector>

namespace stainscope {

/// Shows where analysis runs, and lets the user choose. A remembered GPU that is absent falls back
/// to the CPU.
class DeviceButton : public QToolButton {
    Q_OBJECT

public:
    DeviceButton(Document& document, Preferences& preferences, QWidget* parent = nullptr);

private:
    void offer(const std::vector<nn::Device>& devices);
    void use(const nn::Device& device);

    Document& document_;
    Preferences& preferences_;
};

} // namespace stainscope
