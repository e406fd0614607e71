#pragma once

#include "core/nn/encoders/int16/layers.h"

namespace stainscope::nn::int16 {

/// Of one group, for images of one size.
class Convolution {
public:
    /// The image has spare channels, unless it is the RGB one.
    Convolution(const network::Convolution& layer, int inputSide);

    [[nodiscard]] int outputSide() const { return outputSide_; }
    [[nodiscard]] Image outputIn(Buffer<float>& buffer) const;

    void operator()(const Image& from, const Image& to, Finish finish, Workspace& workspace) const;

private:
    void gatherWindow(const Image& from, int pixel, float* to) const;
    void byWindows(const Image& from, const Image& to, Finish finish, Workspace& workspace) const;
    void byWinograd(const Image& from, const Image& to, Finish finish, Workspace& workspace) const;

    int kernel_;
    int stride_;
    int padding_;
    int outputSide_;
    int outputs_;
    bool usesWinograd_;
    /// For Winograd's method, those of all its products.
    Weights weights_;
};

} // namespace stainscope::nn::int16
