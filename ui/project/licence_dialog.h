#pragma once

#include "ui/document/document.h"
#include "ui/document/preferences.h"

#include <QWidget>

#include <functional>

namespace stainscope {

[[nodiscard]] bool needsLicence(const Project& project, const Preferences& preferences);

/// False once the chosen model is known to be one of nuclei, which reads pixels itself.
[[nodiscard]] bool modelNeedsEncoder(const Document& document);
/// Whether running the chosen model may download an encoder whose licence was not accepted.
[[nodiscard]] bool modelAwaitsLicence(const Document& document, const Preferences& preferences);

/// Calls `proceed` once the user has accepted the licence of the project's encoder, or has chosen
/// another. Whatever may download weights goes through here. It asks once for each encoder.
void withEncoderLicence(Document& document, Preferences& preferences, QWidget* parent,
                        const std::function<void()>& proceed);

} // namespace stainscope
