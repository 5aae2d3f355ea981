#include "pqGyreTimingBar.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

#include <numeric>

namespace {

constexpr int kBarHeight = 22;
constexpr const char* kNames[] = {"Convert", "Upload", "Compute", "Download", "Total"};
/// These colours can be told apart with any kind of colour vision.
constexpr QRgb kColours[] = {0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7};

QString AsDuration(double seconds) {
  return seconds < 10 ? QString("%1 ms").arg(1e3 * seconds, 0, 'f', seconds < 0.1 ? 1 : 0)
                      : QString("%1 s").arg(seconds, 0, 'f', 1);
}

} // namespace

pqGyreTimingBar::pqGyreTimingBar(QWidget* parent) : QWidget(parent) {
  this->setToolTip(tr("The slowest rank's times. Converting and uploading overlap on a GPU."));
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, kBarHeight + grid->spacing(), 0, 0);
  grid->setColumnStretch(1, 1);
  for (int row = 0; row <= kPhases; ++row) {
    if (row < kPhases) {
      QPixmap swatch(kBarHeight / 2, kBarHeight / 2);
      swatch.fill(QColor(kColours[row]));
      auto* key = new QLabel;
      key->setPixmap(swatch);
      grid->addWidget(key, row, 0);
    }
    this->Legend[row] = new QLabel;
    this->Legend[row]->setObjectName(kNames[row]);
    grid->addWidget(new QLabel(kNames[row]), row, 1);
    grid->addWidget(this->Legend[row], row, 2, Qt::AlignRight);
  }
}

void pqGyreTimingBar::setSeconds(const Seconds& seconds) {
  this->Times = seconds;
  for (int row = 0; row <= kPhases; ++row) {
    this->Legend[row]->setText(AsDuration(seconds[row]));
  }
  this->update();
}

void pqGyreTimingBar::paintEvent(QPaintEvent* /*event*/) {
  const double sum = std::accumulate(this->Times.begin(), this->Times.begin() + kPhases, 0.0);
  QPainter painter(this);
  double left = 0;
  for (int phase = 0; phase < kPhases && sum > 0; ++phase) {
    const double width = this->width() * this->Times[phase] / sum;
    painter.fillRect(QRectF(left, 0, width, kBarHeight), QColor(kColours[phase]));
    left += width;
  }
}
