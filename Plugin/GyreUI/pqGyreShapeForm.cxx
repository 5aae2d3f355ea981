#include "pqGyreShapeForm.h"

#include "ShapeDocument.h"

#include <QComboBox>
#include <QDoubleValidator>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

#include <limits>

using gyre::ShapeDocument;

namespace {

struct Row {
  const char* label;
  int numbers;
};

/// Empty for a shape that has no form.
std::vector<Row> RowsOf(const QStringList& words) {
  const auto numbers = static_cast<int>(words.size()) - static_cast<int>(ShapeDocument::kFirstNumber);
  const QString keyword = words.value(ShapeDocument::kKeyword);
  if ((keyword == "sphere" && numbers == 4) || (keyword == "circle" && numbers == 3)) {
    return {{"Centre", numbers - 1}, {"Radius", 1}};
  }
  if (keyword == "box" && (numbers == 4 || numbers == 6)) {
    return {{"Low corner", numbers / 2}, {"High corner", numbers / 2}};
  }
  if (keyword == "halfspace" && (numbers == 4 || numbers == 6)) {
    return {{"Point", numbers / 2}, {"Outward normal", numbers / 2}};
  }
  if (keyword == "cylinder" && numbers == 7) {
    return {{"First end", 3}, {"Second end", 3}, {"Radius", 1}};
  }
  if (keyword == "surface" && numbers == 1) {
    return {{"Surface, from 0", 1}};
  }
  return {};
}

QLineEdit* NewNumberField() {
  auto* field = new QLineEdit;
  auto* validator = new QDoubleValidator(field);
  QLocale plain = QLocale::c();
  plain.setNumberOptions(QLocale::RejectGroupSeparator);
  validator->setLocale(plain);
  field->setValidator(validator);
  return field;
}

} // namespace

pqGyreShapeForm::pqGyreShapeForm(QWidget* parent) : QWidget(parent) {
  (new QVBoxLayout(this))->setContentsMargins(0, 0, 0, 0);
}

QString pqGyreShapeForm::summaryOf(const QStringList& words) {
  QString name = words.value(ShapeDocument::kKeyword);
  name = name == "halfspace" ? "Half-space" : name.left(1).toUpper() + name.mid(1);
  name += name == "Surface" ? " " + words.value(ShapeDocument::kFirstNumber) : "";
  return QString("%1: material %2 %3")
      .arg(name, words.value(ShapeDocument::kMaterial),
           words.value(ShapeDocument::kSide) == "out" ? "outside" : "inside");
}

void pqGyreShapeForm::addField(QGridLayout* grid, int row, int column, QWidget* field) {
  const auto word = static_cast<int>(this->Fields.size()) + 1;
  field->setObjectName(QString("Word%1").arg(word));
  grid->addWidget(field, row, column);
  this->Fields.append(field);
  if (auto* side = qobject_cast<QComboBox*>(field)) {
    connect(side, qOverload<int>(&QComboBox::currentIndexChanged), this,
            [this, word](int index) { Q_EMIT this->wordEdited(word, index == 0 ? "in" : "out"); });
  } else if (auto* material = qobject_cast<QSpinBox*>(field)) {
    connect(material, qOverload<int>(&QSpinBox::valueChanged), this,
            [this, word](int value) { Q_EMIT this->wordEdited(word, QString::number(value)); });
  } else if (auto* number = qobject_cast<QLineEdit*>(field)) {
    connect(number, &QLineEdit::textChanged, this, [this, word, number](const QString& text) {
      if (number->hasAcceptableInput()) {
        Q_EMIT this->wordEdited(word, text.trimmed());
      }
    });
  }
}

void pqGyreShapeForm::rebuild(const QStringList& words) {
  delete this->Body;
  this->Fields.clear();
  this->Body = new QWidget;
  this->layout()->addWidget(this->Body);
  auto* grid = new QGridLayout(this->Body);
  grid->setContentsMargins(0, 0, 0, 0);
  if (words.size() <= static_cast<int>(ShapeDocument::kMaterial)) {
    return;
  }
  auto* side = new QComboBox;
  side->addItems({tr("inside"), tr("outside")});
  auto* material = new QSpinBox;
  material->setRange(0, std::numeric_limits<int>::max());
  material->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  grid->addWidget(new QLabel(tr("Material")), 0, 0);
  this->addField(grid, 0, 2, side);
  this->addField(grid, 0, 1, material);
  const std::vector<Row> rows = RowsOf(words);
  int line = 1;
  for (const Row& row : rows) {
    grid->addWidget(new QLabel(row.label), line, 0);
    for (int column = 1; column <= row.numbers; ++column) {
      this->addField(grid, line, column, NewNumberField());
    }
    ++line;
  }
  if (rows.empty()) {
    grid->addWidget(new QLabel(tr("Edit its numbers in the text.")), line, 0, 1, 4);
  }
  for (int column = 1; column <= 3; ++column) {
    grid->setColumnStretch(column, 1);
  }
}

void pqGyreShapeForm::setWords(const QStringList& words) {
  const QString kind = words.value(ShapeDocument::kKeyword) + QString::number(words.size());
  if (std::exchange(this->Kind, kind) != kind) {
    this->rebuild(words);
  }
  for (int i = 0; i < this->Fields.size(); ++i) {
    const QString& word = words[i + 1];
    const QSignalBlocker quiet(this->Fields[i]);
    if (auto* side = qobject_cast<QComboBox*>(this->Fields[i])) {
      side->setCurrentIndex(word == "out" ? 1 : 0);
    } else if (auto* material = qobject_cast<QSpinBox*>(this->Fields[i])) {
      material->setValue(static_cast<int>(word.toDouble()));
    } else if (auto* number = qobject_cast<QLineEdit*>(this->Fields[i]); number->text().toLower() != word) {
      number->setText(word);
      number->setCursorPosition(0);
    }
  }
}
