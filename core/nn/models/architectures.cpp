#include "core/nn/models/architectures.h"

#include "core/base/error.h"
#include "core/nn/models/bioxcpath.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/nuclei/nucleus_networks.h"

#include <algorithm>

namespace stainscope::nn {
namespace {

std::vector<Architecture> allArchitectures() {
    std::vector<Architecture> all = comparators();
    all.insert(all.begin(), {"bioxcpath", "BioX-CPath", makeNetwork<BioXCPath>});
    std::ranges::move(nucleusArchitectures(), std::back_inserter(all));
    return all;
}

} // namespace

std::vector<Choice> architectures() {
    std::vector<Choice> choices;
    for (const Architecture& architecture : allArchitectures())
        choices.push_back({architecture.name, architecture.title});
    return choices;
}

bool usesNuclei(const std::string& architecture) {
    return std::ranges::contains(nucleusArchitectures(), architecture, &Architecture::name);
}

Architecture findArchitecture(const std::string& name) {
    for (const Architecture& architecture : allArchitectures())
        if (architecture.name == name)
            return architecture;
    throw Error("There is no architecture \"{}\". Choose {}.", name, listOfNames(architectures()));
}

std::string listOfNames(const std::vector<Choice>& choices) {
    std::string list = choices.front().name;
    for (std::size_t index = 1; index < choices.size(); ++index)
        list += (index + 1 < choices.size() ? ", " : " or ") + choices[index].name;
    return list;
}

} // namespace stainscope::nn
