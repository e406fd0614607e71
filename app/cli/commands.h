#pragma once

#include "app/cli/console.h"
#include "core/pipeline/embedder.h"

#include <CLI/App.hpp>

#include <functional>
#include <string>

namespace stainscope::cli {

/// The program and the options that all commands share. A command fails by throwing an Error.
struct Program {
    CLI::App app{"Explainable analysis of multistain whole-slide images.", "stainscope-cli"};
    Console console;
    std::string device = "auto";

    /// Says so if the device that was asked for is not there.
    Runtime runtime();

    /// Runs `work` for one case, or for all if `caseId` is empty. A case that fails is named, does
    /// not stop the others, and makes the program's exit status a failure.
    void forCases(const Project& project, const std::string& caseId,
                  const std::function<void(const Case&, const Progress&)>& work);
    bool someCaseFailed = false;
};

void addSlideCommands(Program& program);
void addProjectCommands(Program& program);
void addFeatureCommands(Program& program);
void addTrainingCommands(Program& program);
void addModelCommands(Program& program);
void addExplainCommand(Program& program);
void addNucleiCommands(Program& program);
void addNeighbourhoodCommands(Program& program);
void addAnnotationCommands(Program& program);
void addMeasureCommands(Program& program);
void addReadingCommands(Program& program);
void addReportCommands(Program& program);
void addClusterCommands(Program& program);

} // namespace stainscope::cli
