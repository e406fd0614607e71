#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/int16/convolution.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace stainscope::nn::int16 {
namespace {

struct Block {
    std::vector<Convolution> path;
    std::optional<Convolution> shortcut;
};

/// Over 3 × 3 pixels with a stride of 2, and then ReLU.
Image maxPool(const Image& from, Buffer<float>& buffer) {
    const int side = from.side / 2;
    const Image to{side, buffer.shaped(side * side, from.pixels.columns)};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            std::fill_n(to.at(y, x), to.pixels.columns, 0.F);
            const int left = std::max(2 * x - 1, 0);
            for (int row = std::max(2 * y - 1, 0); row <= 2 * y + 1; ++row)
                keepLargest(from.pixels.someRows(row * from.side + left, 2 * x + 2 - left),
                            to.at(y, x));
        }
    }
    return to;
}

class ResNet {
public:
    explicit ResNet(const network::ResNet& network) : stem_(network.stem, encoderPixels) {
        int side = stem_.outputSide() / 2;
        for (const auto& [path, shortcut] : network.blocks) {
            Block& block = blocks_.emplace_back();
            if (shortcut)
                block.shortcut.emplace(*shortcut, side);
            for (const network::Convolution& layer : path)
                side = block.path.emplace_back(layer, side).outputSide();
        }
    }

    void operator()(const Image& image, Workspace& workspace, std::span<float> features) const {
        auto& buffers = workspace.between;
        const Image stemmed = stem_.outputIn(buffers[1]);
        stem_(image, stemmed, {}, workspace);
        // The sum of the blocks lies in buffer 0, and a block's own steps in 2 and 3.
        Image sum = maxPool(stemmed, buffers[0]);
        for (const auto& [path, shortcut] : blocks_) {
            Image x = sum;
            for (std::size_t i = 0; i + 1 < path.size(); ++i) {
                const Image next = path[i].outputIn(buffers[2 + i]);
                path[i](std::exchange(x, next), next, {.relu = true}, workspace);
            }
            if (shortcut) {
                const Image next = shortcut->outputIn(buffers[1]);
                (*shortcut)(std::exchange(sum, next), next, {}, workspace);
                std::swap(buffers[0], buffers[1]);
            }
            path.back()(x, sum, {.add = true, .relu = true}, workspace);
        }

        std::ranges::fill(features, 0.F);
        for (int pixel = 0; pixel < sum.pixels.rows; ++pixel)
            for (std::size_t channel = 0; channel < features.size(); ++channel)
                features[channel] += sum.pixels[pixel][channel];
        for (float& feature : features)
            feature /= static_cast<float>(sum.pixels.rows);
    }

private:
    Convolution stem_;
    std::vector<Block> blocks_;
};

} // namespace

Forward forwardOf(const network::ResNet& network) {
    const auto& last = network.blocks.empty() ? network.stem : network.blocks.back().path.back();
    return {static_cast<int>(last.weight.size(0)), ResNet(network)};
}

} // namespace stainscope::nn::int16
