#pragma once

#include "ShapeDocument.h"

#include <pqPropertyWidget.h>

class pqGyreShapeForm;
class QLabel;
class QLayout;
class QListWidget;
class QMenu;
class QPlainTextEdit;
class QSpinBox;
class QToolButton;

/// Edits GyreVolumeFractions' Shapes through a list and a form, beside the text that they stand for.
class pqGyreShapesEditor : public pqPropertyWidget {
  Q_OBJECT
  Q_PROPERTY(QString shapes READ shapes WRITE setShapes NOTIFY shapesChanged)

public:
  pqGyreShapesEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent = nullptr);

  QString shapes() const;
  void setShapes(const QString& text);

Q_SIGNALS:
  void shapesChanged();

private:
  Q_SLOT void showProblem();
  QLayout* makeButtons();
  QMenu* makeAddMenu();
  void addShape(const QString& keyword);
  void moveShape(int by);
  /// Passes on a change to the document, and selects a shape.
  void publish(int selected);
  void showDocument(int selected);
  void showSelection();
  int surfaceCount() const;

  gyre::ShapeDocument Document;
  QListWidget* List;
  pqGyreShapeForm* Form;
  QSpinBox* Background;
  QPlainTextEdit* Text;
  QLabel* Problem;
  QToolButton* Remove = nullptr;
  QToolButton* Up = nullptr;
  QToolButton* Down = nullptr;
};
