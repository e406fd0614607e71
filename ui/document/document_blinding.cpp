// The members of Document that keep from views what blind reading hides.

#include "ui/document/document.h"
#include "ui/document/reading_desk.h"

#include <ranges>

namespace stainscope {

namespace {

const std::string noModel;

} // namespace

const std::string& Document::modelName() const {
    return hidesAnyCase() ? noModel : modelName_;
}

const std::string& Document::caseModelName() const {
    return isHidden(caseId_) ? noModel : modelName_;
}

bool Document::isHidden(const std::string& caseId) const {
    return hiddenCases_.contains(caseId);
}

void Document::noteModelShown(const std::vector<std::string>& caseIds) {
    desk_->noteShown({.model = {caseIds.begin(), caseIds.end()}});
}

std::vector<std::string> Document::classNames() const {
    std::set<std::string> labels;
    for (const Case& each : whole_.project->cases)
        labels.insert(each.label);
    labels.erase("");
    std::vector<std::string> names;
    if (modelCard_)
        names = modelCard_->task.classes;
    for (const std::string& name : names)
        labels.erase(name);
    names.append_range(labels);
    return names;
}

void Document::followDesk() {
    const auto hiddenBefore = hiddenCases_;
    // Even if the same cases stay hidden: this may be another reader, to whom all is new.
    screenProject();
    screenVerdicts();
    if (analysis_ && !isHidden(caseId_))
        noteModelShown({caseId_});
    if (hiddenCases_ == hiddenBefore)
        return;

    screenModelCard();
    if (isHidden(caseId_))
        setAnalysis(nullptr);
    if (!analysis_)
        refreshAnalysis();
    Q_EMIT hiddenCasesChanged();
    Q_EMIT modelChanged();
    Q_EMIT verdictsChanged();
}

void Document::screenProject() {
    hiddenCases_.clear();
    Exposure shown;
    for (const Case& each : whole_.project->cases) {
        if (desk_->hides(each.id))
            hiddenCases_.insert(each.id);
        else if (!each.label.empty())
            shown.label.insert(each.id);
    }
    desk_->noteShown(shown);

    project_ = whole_.project;
    if (!hidesAnyCase())
        return;
    Project screened = *whole_.project;
    for (Case& each : screened.cases) {
        if (isHidden(each.id))
            each = {.id = each.id, .slides = std::move(each.slides)};
    }
    project_ = std::make_shared<Project>(std::move(screened));
}

void Document::screenModelCard() {
    modelCard_ = whole_.modelCard;
    if (!modelCard_ || !hidesAnyCase())
        return;
    ModelCard screened = *modelCard_;
    screened.cohort.clear();
    screened.evaluation = nullptr;
    modelCard_ = std::make_shared<ModelCard>(std::move(screened));
}

void Document::screenVerdicts() {
    verdicts_ = whole_.verdicts;
    std::erase_if(verdicts_, [this](const auto& verdict) { return isHidden(verdict.first); });
    noteModelShown(verdicts_ | std::views::keys | std::ranges::to<std::vector>());
}

} // namespace stainscope
