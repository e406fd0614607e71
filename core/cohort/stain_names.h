#pragma once

#include <string>
#include <string_view>

namespace stainscope {

constexpr auto haematoxylinEosin = "H&E";

/// Equal for all spellings of one stain: `HE`, `H&E` and `h-e`; `CD20` and `cd-20`.
std::string stainKey(std::string_view name);

bool isCommonStain(std::string_view name);

/// Of a common stain's name: P16 and P53 may be patients as well.
bool couldBeAnId(std::string_view name);

/// The usual spelling of a common stain. Any other name is only trimmed.
std::string usualStainName(std::string_view name);

} // namespace stainscope
