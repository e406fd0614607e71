#include "viz/figures/probability_text.h"

#include <QCoreApplication>

namespace stainscope {

QString probabilityText(double probability) {
    const int percent = qRound(probability * 100);
    const QString figure = percent > 99 ? ">99" : percent < 1 ? "<1" : QString::number(percent);
    return QCoreApplication::translate("stainscope", "%1%").arg(figure);
}

} // namespace stainscope
