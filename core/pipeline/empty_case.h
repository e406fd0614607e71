#pragma once

#include "core/base/error.h"

namespace stainscope {

/// A case whose slides are sound, but show no tissue or no nuclei.
class EmptyCase : public Error {
public:
    using Error::Error;
};

} // namespace stainscope
