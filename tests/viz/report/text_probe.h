#pragma once

#include "viz/figures/figure.h"

#include <QPaintEngine>
#include <QPainter>

#include <cmath>
#include <vector>

namespace stainscope::test {

/// Paints a figure nowhere, and notes where its text would be.
class TextProbe : public QPaintDevice {
public:
    struct Text {
        QString words;
        QRectF ink;
        /// On paper.
        double points = 0;
    };

    explicit TextProbe(const Figure& figure) : size_(figure.size) {
        QPainter painter(this);
        figure.paint(painter);
    }

    [[nodiscard]] const std::vector<Text>& texts() const { return engine_.texts; }

    [[nodiscard]] QString words() const {
        QString all;
        for (const Text& text : texts())
            all += text.words + ' ';
        return all.simplified();
    }

    /// Empty unless text is cut short, lies off the figure, or runs into other text.
    [[nodiscard]] QString fault(double margin = 0) const {
        const QRectF room =
            QRectF({}, size_).adjusted(margin - 1, margin - 1, 1 - margin, 1 - margin);
        for (const Text& text : texts()) {
            if (!room.contains(text.ink) || text.words.endsWith(u'…'))
                return "Clipped: " + text.words;
            for (const Text* other = texts().data(); other != &text; ++other)
                if (const QRectF shared = text.ink & other->ink;
                    shared.width() > 1.5 && shared.height() > 1.5)
                    return "Overlapping: " + text.words + " | " + other->words;
        }
        return {};
    }

    [[nodiscard]] QPaintEngine* paintEngine() const override { return &engine_; }

protected:
    [[nodiscard]] int metric(PaintDeviceMetric which) const override {
        if (which == PdmWidth || which == PdmHeight)
            return qCeil(which == PdmWidth ? size_.width() : size_.height());
        if (which >= PdmDpiX && which <= PdmPhysicalDpiY)
            return qRound(figurePointsPerInch);
        return which == PdmDepth ? 32 : QPaintDevice::metric(which);
    }

private:
    struct Engine : QPaintEngine {
        Engine() : QPaintEngine(AllFeatures) {}

        bool begin(QPaintDevice* /*device*/) override { return true; }
        bool end() override { return true; }
        void updateState(const QPaintEngineState& /*state*/) override {}
        void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override {}
        void drawImage(const QRectF&, const QImage&, const QRectF&,
                       Qt::ImageConversionFlags) override {}
        void drawPath(const QPainterPath& /*path*/) override {}
        void drawPolygon(const QPointF*, int, PolygonDrawMode) override {}
        void drawPolygon(const QPoint*, int, PolygonDrawMode) override {}
        [[nodiscard]] Type type() const override { return User; }

        void drawTextItem(const QPointF& base, const QTextItem& item) override {
            const QTransform toFigure = painter()->transform();
            const double height = item.font().pixelSize();
            if (!item.text().trimmed().isEmpty() && item.width() > 0)
                texts.push_back({item.text(),
                                 toFigure.mapRect(QRectF(base.x(), base.y() - 0.75 * height,
                                                         item.width(), 0.9 * height)),
                                 std::hypot(toFigure.m11(), toFigure.m12()) * height * 72 /
                                     figurePointsPerInch});
        }

        std::vector<Text> texts;
    };

    QSizeF size_;
    mutable Engine engine_;
};

} // namespace stainscope::test
