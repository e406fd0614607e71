#pragma once

#include "app/cli/console.h"
#include "core/pipeline/evaluation.h"
#include "core/pipeline/setting_choices.h"
#include "core/pipeline/training_plan.h"

#include <CLI/App.hpp>

#include <filesystem>
#include <string>
#include <vector>

// What the commands that train have in common.
namespace stainscope::cli {

struct TrainingOptions {
    std::filesystem::path project;
    std::string architecture = nn::Settings().architecture;
    std::string preset = nn::Settings().preset;
    SettingChoices choices;
    TrainingRequest request;
};

/// All but the architecture and the model's name.
void addTrainingOptions(CLI::App& command, TrainingOptions& options);

/// Those two.
void addModelOptions(CLI::App& command, TrainingOptions& options);

/// Throws an Error for an unknown name, a value out of range, or an option of another architecture.
TrainingRequest requestOf(const TrainingOptions& options);

std::string namesOf(const std::vector<nn::Choice>& choices);

/// Says who takes part. Throws an Error for the problems of the plan and of its slides.
void announce(Console& console, const Project& project, TrainingPlan& plan);

nlohmann::json figuresOf(const Evaluation& evaluation);

} // namespace stainscope::cli
