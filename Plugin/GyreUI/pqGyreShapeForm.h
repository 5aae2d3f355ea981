#pragma once

#include <QStringList>
#include <QWidget>

class QGridLayout;

/// The fields of one shape, which is a list of words as ShapeDocument has them.
class pqGyreShapeForm : public QWidget {
  Q_OBJECT

public:
  explicit pqGyreShapeForm(QWidget* parent = nullptr);

  /// The fields stay, with the cursor in them, unless the kind of shape changes.
  void setWords(const QStringList& words);

  /// A line for the list, such as "Sphere: material 1 inside".
  static QString summaryOf(const QStringList& words);

Q_SIGNALS:
  void wordEdited(int word, const QString& text);

private:
  void rebuild(const QStringList& words);
  void addField(QGridLayout* grid, int row, int column, QWidget* field);

  QWidget* Body = nullptr;
  QString Kind;
  /// One field for each word after the keyword.
  QList<QWidget*> Fields;
};
