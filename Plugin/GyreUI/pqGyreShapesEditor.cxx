#include "pqGyreShapesEditor.h"

#include "Core/Exec/Error.h"
#include "Toolkit/Shapes/Text/Shapes.h"
#include "pqGyreShapeForm.h"

#include <pqCoreUtilities.h>
#include <vtkBoundingBox.h>
#include <vtkCommand.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QToolButton>

#include <cmath>
#include <limits>

namespace {

constexpr int kVisibleLines = 5;

QStringList WordsOf(const gyre::ShapeDocument& document, int shape) {
  QStringList words;
  for (const std::string& word : shape >= 0 ? document.WordsOf(shape) : std::vector<std::string>()) {
    words.append(QString::fromStdString(word));
  }
  return words;
}

vtkBoundingBox MeshBoxOf(vtkSMProxy* filter) {
  const vtkSMPropertyHelper input(filter, "Input");
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  const vtkBoundingBox box =
      source != nullptr ? vtkBoundingBox(source->GetDataInformation(input.GetOutputPort())->GetBounds())
                        : vtkBoundingBox();
  return box.IsValid() != 0 && box.GetMaxLength() > 0 ? box : vtkBoundingBox(0, 1, 0, 1, 0, 1);
}

/// The numbers of a new shape in the middle of the mesh, with no more digits than its size calls for.
QString NumbersFor(const QString& keyword, const vtkBoundingBox& box) {
  const double longest = box.GetMaxLength();
  std::array<double, 3> sides{};
  std::array<double, 3> centre{};
  box.GetLengths(sides.data());
  box.GetCenter(centre.data());
  std::array<double, 3> sorted = sides;
  std::sort(sorted.begin(), sorted.end());
  const double radius = 0.25 * (sorted[1] > 0 ? sorted[1] : longest);
  const double unit = std::pow(10.0, std::floor(std::log10(radius)) - 2);
  const auto number = [&](double value) {
    return QString::number(std::round(value / unit) * unit + 0.0, 'g', 12);
  };
  const auto point = [&](double x, double y, double z) {
    return QString("%1 %2 %3").arg(number(centre[0] + x), number(centre[1] + y), number(centre[2] + z));
  };
  if (keyword == "sphere") {
    return point(0, 0, 0) + "  " + number(radius);
  }
  if (keyword == "box") {
    return point(-radius, -radius, -radius) + "  " + point(radius, radius, radius);
  }
  if (keyword == "cylinder") {
    return point(0, 0, -longest) + "  " + point(0, 0, longest) + "  " + number(radius);
  }
  return point(0, 0, 0) + (sides[0] > 0 ? "  1 0 0" : "  0 1 0");
}

QToolButton* NewButton(const char* name, const QString& text, const QString& tip, QLayout* row) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(tip);
  row->addWidget(button);
  return button;
}

} // namespace

pqGyreShapesEditor::pqGyreShapesEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
    : pqPropertyWidget(proxy, parent), List(new QListWidget), Form(new pqGyreShapeForm),
      Background(new QSpinBox), Text(new QPlainTextEdit), Problem(new QLabel) {
  this->setShowLabel(false);
  this->setChangeAvailableAsChangeFinished(true);
  const int height = (kVisibleLines + 1) * this->fontMetrics().lineSpacing();
  this->List->setObjectName("List");
  this->List->setFixedHeight(height);
  this->List->setToolTip(tr("Later shapes cover earlier ones."));
  this->Form->setObjectName("Form");
  this->Background->setObjectName("Background");
  this->Background->setRange(0, std::numeric_limits<int>::max());
  this->Background->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  this->Background->setToolTip(tr("The material that fills the mesh before any shape."));
  this->Text->setObjectName("Text");
  this->Text->setFixedHeight(height);
  this->Text->setLineWrapMode(QPlainTextEdit::NoWrap);
  this->Text->setPlaceholderText(tr("The same shapes as text"));
  this->Problem->setObjectName("Problem");
  this->Problem->setTextFormat(Qt::PlainText);
  this->Problem->setWordWrap(true);
  this->Problem->setStyleSheet("color: #d03020");

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addLayout(this->makeButtons());
  for (QWidget* part : std::initializer_list<QWidget*>{this->List, this->Form, this->Text, this->Problem}) {
    column->addWidget(part);
  }

  connect(this->List, &QListWidget::currentRowChanged, this, &pqGyreShapesEditor::showSelection);
  connect(this->Form, &pqGyreShapeForm::wordEdited, this, [this](int word, const QString& text) {
    this->Document.SetWord(this->List->currentRow(), word, text.toStdString());
    this->publish(this->List->currentRow());
  });
  connect(this->Background, qOverload<int>(&QSpinBox::valueChanged), this, [this](int material) {
    this->Document.SetBackground(material);
    this->publish(this->List->currentRow());
  });
  connect(this->Text, &QPlainTextEdit::textChanged, this,
          [this] { this->setShapes(this->Text->toPlainText()); });
  pqCoreUtilities::connect(proxy->GetProperty("Surfaces"), vtkCommand::ModifiedEvent, this,
                           SLOT(showProblem()));
  this->addPropertyLink(this, "shapes", SIGNAL(shapesChanged()), property);
  this->showDocument(0);
}

QLayout* pqGyreShapesEditor::makeButtons() {
  auto* row = new QHBoxLayout;
  QToolButton* add = NewButton("Add", tr("Add"), tr("Add a shape in the middle of the mesh."), row);
  add->setPopupMode(QToolButton::InstantPopup);
  add->setMenu(this->makeAddMenu());
  this->Remove = NewButton("Remove", tr("Remove"), tr("Remove the selected shape."), row);
  this->Up = NewButton("Up", tr("Up"), tr("Lay it down earlier."), row);
  this->Down = NewButton("Down", tr("Down"), tr("Lay it down later, over the next shape."), row);
  this->Up->setArrowType(Qt::UpArrow);
  this->Down->setArrowType(Qt::DownArrow);
  row->addWidget(new QLabel(tr("Fill")));
  row->addWidget(this->Background, 1);
  connect(this->Remove, &QToolButton::clicked, this, [this] {
    this->Document.Remove(this->List->currentRow());
    this->publish(this->List->currentRow());
  });
  connect(this->Up, &QToolButton::clicked, this, [this] { this->moveShape(-1); });
  connect(this->Down, &QToolButton::clicked, this, [this] { this->moveShape(1); });
  return row;
}

QMenu* pqGyreShapesEditor::makeAddMenu() {
  auto* menu = new QMenu(this);
  menu->setObjectName("AddMenu");
  menu->setToolTipsVisible(true);
  QAction* action = nullptr;
  for (const QString name : {"Sphere", "Box", "Cylinder", "Half-space", "Surface"}) {
    const QString keyword = name.toLower().remove('-');
    action = menu->addAction(name, this, [this, keyword] { this->addShape(keyword); });
    action->setObjectName(keyword);
  }
  action->setToolTip(tr("One of the Surfaces, which Edit > Change Input sets."));
  connect(menu, &QMenu::aboutToShow, this, [this, action] { action->setEnabled(this->surfaceCount() > 0); });
  return menu;
}

int pqGyreShapesEditor::surfaceCount() const {
  return static_cast<int>(vtkSMPropertyHelper(this->proxy(), "Surfaces").GetNumberOfElements());
}

void pqGyreShapesEditor::addShape(const QString& keyword) {
  const auto append = [this](const QString& kind, const QString& numbers) {
    this->Document.Append(
        QString("%1 in %2  %3").arg(kind).arg(this->Document.UnusedMaterial()).arg(numbers).toStdString());
  };
  // Without shapes, each surface is implicitly a material. The first shape would end that, so they are
  // written out.
  const bool spellsOutSurfaces = this->Document.ShapeCount() == 0;
  for (int surface = 0; spellsOutSurfaces && surface < this->surfaceCount(); ++surface) {
    append("surface", QString::number(surface));
  }
  if (keyword != "surface") {
    append(keyword, NumbersFor(keyword, MeshBoxOf(this->proxy())));
  } else if (!spellsOutSurfaces) {
    append(keyword, QString::number(this->surfaceCount() - 1));
  }
  this->publish(static_cast<int>(this->Document.ShapeCount()) - 1);
}

void pqGyreShapesEditor::moveShape(int by) {
  const int from = this->List->currentRow();
  this->Document.SwapWithNext(std::min(from, from + by));
  this->publish(from + by);
}

QString pqGyreShapesEditor::shapes() const {
  return QString::fromStdString(this->Document.Text());
}

void pqGyreShapesEditor::setShapes(const QString& text) {
  if (text != this->shapes()) {
    this->Document = gyre::ShapeDocument(text.toStdString());
    this->publish(this->List->currentRow());
  }
}

void pqGyreShapesEditor::publish(int selected) {
  this->showDocument(selected);
  Q_EMIT this->shapesChanged();
}

void pqGyreShapesEditor::showDocument(int selected) {
  const QSignalBlocker quiet[] = {QSignalBlocker(this->List), QSignalBlocker(this->Background),
                                  QSignalBlocker(this->Text)};
  const auto count = static_cast<int>(this->Document.ShapeCount());
  this->List->clear();
  for (int shape = 0; shape < count; ++shape) {
    this->List->addItem(pqGyreShapeForm::summaryOf(WordsOf(this->Document, shape)));
  }
  this->List->setCurrentRow(std::min(std::max(selected, 0), count - 1));
  this->Background->setValue(this->Document.Background());
  if (this->Text->toPlainText() != this->shapes()) {
    this->Text->setPlainText(this->shapes());
  }
  this->showSelection();
  this->showProblem();
}

void pqGyreShapesEditor::showSelection() {
  const int row = this->List->currentRow();
  this->Form->setWords(WordsOf(this->Document, row));
  this->Remove->setEnabled(row >= 0);
  this->Up->setEnabled(row > 0);
  this->Down->setEnabled(row >= 0 && row + 1 < this->List->count());
}

void pqGyreShapesEditor::showProblem() {
  this->Problem->clear();
  try {
    gyre::ParseShapes(this->Document.Text(), "Shapes", this->surfaceCount());
  } catch (const gyre::Error& error) {
    this->Problem->setText(error.what());
  }
  this->Problem->setVisible(!this->Problem->text().isEmpty());
}
