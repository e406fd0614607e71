#pragma once

#include "core/phantom/phantom.h"
#include "core/pipeline/new_project.h"

#include <filesystem>
#include <format>

namespace stainscope::test {

/// A saved project in `root/project` on the `builtin` encoder, with the tiny two-stain cases `p0`,
/// `p1`, … in `root/slides`. The odd ones are labelled `foci` and the even ones `diffuse`.
inline Project phantomProject(const std::filesystem::path& root, int caseCount) {
    std::filesystem::create_directories(root / "slides");
    for (int index = 0; index < caseCount; ++index)
        phantom::writeCase({.seed = 500U + index,
                            .positive = index % 2 == 1,
                            .stains = {"H&E", "CD20"},
                            .sideMicrons = 900,
                            .mpp = 2},
                           root / "slides", std::format("p{}", index));
    Project project = planProject({.folder = root / "project",
                                   .slides = {root / "slides"},
                                   .settings = {.encoder = "builtin"}})
                          .project;
    for (int index = 0; index < caseCount; ++index)
        project.cases[index].label = index % 2 == 1 ? "foci" : "diffuse";
    saveNewProject(project);
    return project;
}

} // namespace stainscope::test
