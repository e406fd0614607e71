#pragma once

#include "core/base/progress.h"
#include "core/nn/encoders/encoder.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// An encoder to offer in a list.
struct EncoderOffer {
    std::string name;
    std::string title;
    std::string licence;
    std::string licenceUrl;
    bool commercialUse = false;
    bool needsToken = false;
};

/// The default for new projects comes first.
std::vector<EncoderOffer> encoderOffers();

/// What a project stores for a name that the user gave: `builtin`, a short name such as `kaiko-s`,
/// a Hugging Face repository, or a folder. Throws an Error for anything else. Needs no network.
std::string canonicalEncoderName(const std::string& name);

/// Equal for encoders that give the same features, on any machine. Holds no path, since cache keys
/// and model cards carry it. Needs no network.
std::string encoderIdentity(const std::string& name);

/// Downloads the weights unless they are cached. An empty token means HF_TOKEN or a stored login.
/// Without a `precision` it takes the fastest that keeps the features.
std::unique_ptr<nn::Encoder> loadEncoder(const std::string& name, const nn::Device& device,
                                         const std::string& token, const Progress& progress,
                                         std::optional<nn::Precision> precision = {});

} // namespace stainscope
