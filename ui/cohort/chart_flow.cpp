#include "ui/cohort/chart_flow.h"

#include "viz/charts/chart_view.h"

#include <algorithm>
#include <utility>

namespace stainscope {

ChartFlow::ChartFlow(QWidget* parent) : QScrollArea(parent) {
    setFrameShape(QFrame::NoFrame);
    // A bar that came and went would change the width, and with it the need for a bar.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setWidget(new QWidget);
}

void ChartFlow::setCharts(std::vector<Chart> charts) {
    for (; views_.size() > charts.size(); views_.pop_back()) {
        views_.back()->hide();
        views_.back()->deleteLater();
    }
    while (views_.size() < charts.size()) {
        ChartView* view = views_.emplace_back(new ChartView(widget()));
        connect(view, &ChartView::clicked, this,
                [this, view](const ChartHit& hit) { Q_EMIT clicked(view->chart(), hit); });
        view->show();
    }
    widestChart_ = 1;
    for (std::size_t i = 0; i < charts.size(); ++i) {
        widestChart_ = std::max(widestChart_, qRound(preferredWidth(charts[i])));
        views_[i]->setChart(std::move(charts[i]));
    }
    arrange();
}

void ChartFlow::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    arrange();
}

void ChartFlow::arrange() {
    constexpr int gap = 12;
    const int count = std::max(1, static_cast<int>(views_.size()));
    const int room = viewport()->width();
    // Charts bear being a little narrower than they would like.
    const int most = std::clamp(room / (widestChart_ * 2 / 3 + gap), 1, count);
    const int rows = (count + most - 1) / most;
    const int columns = (count + rows - 1) / rows;
    const int width =
        std::clamp(room / columns - gap, std::min(widestChart_, 320), 2 * widestChart_);

    int top = 0;
    int bottom = 0;
    for (int i = 0; i < std::ssize(views_); ++i) {
        if (i % columns == 0)
            top = bottom;
        views_[i]->setGeometry(i % columns * (width + gap), top, width,
                               views_[i]->heightForWidth(width));
        bottom = std::max(bottom, views_[i]->geometry().bottom() + gap);
    }
    widget()->resize(columns * (width + gap), bottom);
}

} // namespace stainscope
