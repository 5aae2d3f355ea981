#pragma once

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

/// The active server's devices and their memory.
class pqGyreDeviceList : public QWidget {
  Q_OBJECT

public:
  explicit pqGyreDeviceList(QWidget* parent = nullptr);

  /// Queries the server, and fills the table again.
  void refresh();

private:
  void releaseMemory();

  QTreeWidget* Table;
  QLabel* Remark;
  QPushButton* Release;
};
