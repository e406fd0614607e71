#include "app/cli/commands.h"

#include "core/base/error.h"

namespace stainscope::cli {

Runtime Program::runtime() {
    const nn::Device chosen = nn::chooseDevice(device);
    if (device != "auto" && !chosen.id.starts_with(device))
        console.message(std::format("There is no {} here, so the CPU does the work.", device));
    return {.device = chosen};
}

void Program::forCases(const Project& project, const std::string& caseId,
                       const std::function<void(const Case&, const Progress&)>& work) {
    const Progress progress = console.progress();
    if (!caseId.empty())
        return work(project.findCase(caseId), progress);

    std::string lastProblem;
    for (std::size_t index = 0; index < project.cases.size(); ++index) {
        const Case& entry = project.cases[index];
        try {
            work(entry, progress.step(index, project.cases.size()));
            lastProblem.clear();
        } catch (const Error& error) {
            // The same words twice are not about a case: the encoder is not to be had, say.
            if (std::exchange(lastProblem, error.what()) == error.what())
                throw;
            console.message(std::format("Error in case {}: {}", entry.id, error.what()));
            someCaseFailed = true;
        }
    }
}

} // namespace stainscope::cli
