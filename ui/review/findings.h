#pragma once

#include "ui/document/analysis_runner.h"

#include <QTabWidget>
#include <QWidget>

namespace stainscope {

class CasePage;
class Gallery;
class GraphPanel;
class VerdictPanel;

/// The model's tab: the verdict, and below it the ways to ask why.
class Findings : public QWidget {
    Q_OBJECT

public:
    Findings(Document& document, AnalysisRunner& runner, CasePage& page, QWidget* parent = nullptr);

    /// Brings up the tab that holds `part`, if one does.
    void showTabOf(const QWidget* part);

    [[nodiscard]] VerdictPanel& verdict() const { return *verdict_; }
    [[nodiscard]] Gallery& gallery() const { return *gallery_; }
    [[nodiscard]] GraphPanel& graph() const { return *graph_; }

private:
    /// Returns the tab's index.
    int addTab(const QString& title, std::initializer_list<QWidget*> parts);

    VerdictPanel* verdict_;
    Gallery* gallery_;
    GraphPanel* graph_;
    QTabWidget* tabs_ = new QTabWidget;
};

} // namespace stainscope
