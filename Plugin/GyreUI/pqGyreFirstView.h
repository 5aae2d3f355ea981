#pragma once

#include <QList>
#include <QObject>
#include <QPointer>

class pqDataRepresentation;
class pqRepresentation;

/// Styles what the first Apply of a Gyre filter shows in a render view, as the hint GyreLook asks. The server
/// manager's own hints can only choose the type of a representation.
class pqGyreFirstView : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}

private:
  void noteShown(pqRepresentation* added);
  void styleShown();

  QList<QPointer<pqDataRepresentation>> Shown;
};
