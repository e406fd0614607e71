#include "ui/window/device_button.h"

#include "ui/widgets/text.h"

#include <QActionGroup>
#include <QMenu>

#include <algorithm>

namespace stainscope {

namespace {

constexpr auto deviceKey = "device";

} // namespace

DeviceButton::DeviceButton(Document& document, Preferences& preferences, QWidget* parent)
    : QToolButton(parent), document_(document), preferences_(preferences) {
    setAccessibleName(tr("Device"));
    setToolTip(tr("Where analysis and training run"));
    setMenu(new QMenu(tr("Device"), this));
    setPopupMode(InstantPopup);
    use(document.runtime().device);
    // Starting a GPU's driver can take seconds. Opening a project cancels all other lanes.
    document.jobs().start(
        Lane::Write, {}, this, [](const Progress&) { return nn::availableDevices(); },
        [this](const std::vector<nn::Device>& devices) { offer(devices); });
}

void DeviceButton::offer(const std::vector<nn::Device>& devices) {
    const std::string wanted = preferences_.settings().value(deviceKey).toString().toStdString();
    const auto remembered = std::ranges::find(devices, wanted, &nn::Device::id);
    const nn::Device& chosen = remembered != devices.end() ? *remembered
                               : wanted.empty()            ? devices.front()
                                                           : devices.back();
    auto* group = new QActionGroup(this);
    for (const nn::Device& device : devices) {
        QAction* action =
            menu()->addAction(withoutMnemonic(QString::fromStdString(device.name)), [this, device] {
                preferences_.settings().setValue(deviceKey, QString::fromStdString(device.id));
                use(device);
            });
        action->setCheckable(true);
        action->setChecked(device.id == chosen.id);
        group->addAction(action);
    }
    if (devices.size() == 1)
        menu()->addAction(tr("No usable GPU was found"))->setEnabled(false);
    use(chosen);
}

void DeviceButton::use(const nn::Device& device) {
    setText(withoutMnemonic(tr("Runs on %1").arg(QString::fromStdString(device.name))));
    if (device.id != document_.runtime().device.id)
        document_.setRuntime({device, document_.runtime().hubToken});
}

} // namespace stainscope
