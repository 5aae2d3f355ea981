#pragma once

#include <QDockWidget>
#include <QTimer>

class pqGyreDeviceList;
class pqGyreTimingBar;
class QLabel;

/// Shows the selected filter's last update, and the server's devices.
class pqGyreDock : public QDockWidget {
  Q_OBJECT

public:
  explicit pqGyreDock(QWidget* parent = nullptr);

private:
  void refresh();
  void showLastUpdate();

  QLabel* Heading;
  pqGyreTimingBar* Bar;
  pqGyreDeviceList* Devices;
  /// Coalesces a burst of changes, and lets an update end before the server is asked.
  QTimer Delay;
};
