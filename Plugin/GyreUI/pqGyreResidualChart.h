#pragma once

#include <QObject>

/// Makes the chart that GyrePoisson's first Apply opens show the residual on a log scale. The server manager
/// has no hint for that.
class pqGyreResidualChart : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}
};
