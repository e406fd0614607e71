#include "ui/widgets/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

#include <utility>

namespace stainscope {

namespace {

class TintedIcon : public QIconEngine {
public:
    explicit TintedIcon(QIcon shape) : shape_(std::move(shape)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(shape_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        return scaledPixmap(size, mode, state, 1);
    }

    QPixmap scaledPixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/,
                         qreal scale) override {
        QPixmap tinted = shape_.pixmap(size, scale);
        QPainter painter(&tinted);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        painter.fillRect(tinted.rect(), QGuiApplication::palette().color(group, QPalette::Text));
        return tinted;
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
               QIcon::State state) override {
        painter->drawPixmap(
            rect, scaledPixmap(rect.size(), mode, state, painter->device()->devicePixelRatio()));
    }

private:
    QIcon shape_;
};

} // namespace

QIcon themedIcon(const QString& name) {
    return QIcon(new TintedIcon(QIcon(":/icons/" + name + ".svg")));
}

QIcon applicationIcon() {
    return QIcon(":/icons/stainscope.svg");
}

} // namespace stainscope
