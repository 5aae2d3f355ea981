#pragma once

#include <QWidget>

#include <array>

class QLabel;

/// An update's phases as one stacked bar, with a legend.
class pqGyreTimingBar : public QWidget {
  Q_OBJECT

public:
  static constexpr int kPhases = 4;
  /// As LastTimings: the phases, then the total.
  using Seconds = std::array<double, kPhases + 1>;

  explicit pqGyreTimingBar(QWidget* parent = nullptr);

  void setSeconds(const Seconds& seconds);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Seconds Times{};
  std::array<QLabel*, kPhases + 1> Legend{};
};
