#pragma once

#include "core/nn/models/architectures.h"

#include <memory>
#include <vector>

namespace stainscope::nn {

/// The models that BioX-CPath's paper compares it with, and a linear baseline.
std::vector<Architecture> comparators();

std::shared_ptr<Network> makeLogisticRegression(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeAbmil(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeGatedAbmil(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeClam(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeTransMil(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeDeepGraphConv(const Settings& settings, const Task& task);
std::shared_ptr<Network> makePatchGcn(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeGtp(const Settings& settings, const Task& task);
std::shared_ptr<Network> makeMustang(const Settings& settings, const Task& task);

} // namespace stainscope::nn
