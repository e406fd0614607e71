#pragma once

namespace stainscope {

/// What an export calls its cases.
enum class Naming { Pseudonyms, RealIds };

} // namespace stainscope
