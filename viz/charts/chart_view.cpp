#include "viz/charts/chart_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTextDocument>
#include <QToolTip>

#include <limits>
#include <utility>

namespace stainscope {
namespace {

QString toolTipFor(const ChartTarget& target) {
    return Qt::convertFromPlainText(target.description);
}

} // namespace

ChartView::ChartView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void ChartView::setChart(Chart chart) {
    chart_ = std::move(chart);
    const QString title = std::visit([](const auto& kind) { return kind.title; }, chart_);
    if (!title.isEmpty())
        setAccessibleName(title);
    picture_ = {};
    updateGeometry();
    update();
}

const std::vector<ChartTarget>& ChartView::targets() {
    paintPictureIfStale();
    return targets_;
}

QSize ChartView::sizeHint() const {
    const int width = qRound(preferredWidth(chart_));
    return {width, heightForWidth(width)};
}

QSize ChartView::minimumSizeHint() const {
    return {200, 60};
}

int ChartView::heightForWidth(int width) const {
    return qRound(preferredHeight(chart_, width));
}

bool ChartView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto target = targetAt(help->pos());
        QToolTip::showText(help->globalPos(), target ? toolTipFor(targets_[*target]) : "", this);
        return true;
    }
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        picture_ = {};
    else if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut)
        pointAt({});
    return QWidget::event(event);
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    paintPictureIfStale();
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    if (pointedAt_) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().highlight(), 1.5));
        painter.drawRoundedRect(targets_[*pointedAt_].area, 4, 4);
    }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    pointAt(targetAt(event->position()));
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    const auto target = targetAt(event->position());
    if (target && event->button() == Qt::LeftButton)
        Q_EMIT clicked(ChartHit(targets_[*target].hit)); // A receiver may replace the targets.
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const std::size_t count = targets().size();
    const int key = event->key();
    if (count > 0 && (key == Qt::Key_Right || key == Qt::Key_Down)) {
        pointAt((pointedAt_.value_or(count - 1) + 1) % count);
    } else if (count > 0 && (key == Qt::Key_Left || key == Qt::Key_Up)) {
        pointAt((pointedAt_.value_or(0) + count - 1) % count);
    } else {
        if (pointedAt_ && (key == Qt::Key_Return || key == Qt::Key_Enter))
            Q_EMIT clicked(ChartHit(targets_[*pointedAt_].hit));
        else
            QWidget::keyPressEvent(event);
        return;
    }
    const ChartTarget& target = targets_[*pointedAt_];
    QToolTip::showText(mapToGlobal(target.area.center()).toPoint(), toolTipFor(target), this);
}

void ChartView::paintPictureIfStale() {
    const QSize pixels = (size() * devicePixelRatio()).expandedTo({1, 1});
    if (picture_.size() == pixels)
        return;
    const ChartTheme theme{palette().color(backgroundRole()),
                           palette().color(QPalette::WindowText)};
    picture_ = QPixmap(pixels);
    picture_.setDevicePixelRatio(devicePixelRatio());
    picture_.fill(theme.background);
    QPainter painter(&picture_);
    targets_ = paintChart(painter, rect(), chart_, theme);
    if (pointedAt_ >= targets_.size())
        pointedAt_.reset();
}

std::optional<std::size_t> ChartView::targetAt(QPointF position) {
    // A point wins over the box behind it, and the nearest over the points around it.
    std::optional<std::size_t> best;
    auto least = std::pair(std::numeric_limits<int>::max(), 0.0);
    for (std::size_t i = 0; i < targets().size(); ++i) {
        const QRectF& area = targets_[i].area;
        const auto rank = std::pair(qRound(area.width() * area.height()),
                                    QLineF(area.center(), position).length());
        if (area.contains(position) && rank < least) {
            best = i;
            least = rank;
        }
    }
    return best;
}

void ChartView::pointAt(std::optional<std::size_t> target) {
    if (target == pointedAt_)
        return;
    pointedAt_ = target;
    setAccessibleDescription(target ? targets_[*target].description : QString());
    update();
}

} // namespace stainscope
