#pragma once

namespace stainscope {

enum class Theme { System, Light, Dark };

/// Sets the application's palette and style sheet.
void applyTheme(Theme theme);

} // namespace stainscope
