#pragma once

#include <QList>
#include <QObject>
#include <QPointer>

class pqPipelineSource;

/// Opens a chart of Cd and Cl when GyreWallLoads is first applied with OverTime. A proxy's hints can name
/// only one type of view, and its table of patches belongs in a spreadsheet.
class pqGyreForceChart : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}

private:
  void noteSource(pqPipelineSource* source);
  void openCharts();

  QList<QPointer<pqPipelineSource>> WithoutChart;
};
