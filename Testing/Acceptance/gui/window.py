"""Works ParaView's main window as a user does, from inside its process."""

import ctypes
import json
import os
import unittest
from pathlib import Path

from paraview import simple

try:
    from PyQt6 import QtCore, QtGui, QtTest, QtWidgets
except ImportError:
    from PyQt5 import QtCore, QtGui, QtTest, QtWidgets

__all__ = ["QtGui"]

DIRECT = QtCore.Qt.FindChildOption.FindDirectChildrenOnly
JOB = json.loads(os.environ["GYRE_GUI_JOB"])
MAIN = next(
    w
    for w in QtWidgets.QApplication.topLevelWidgets()
    if isinstance(w, QtWidgets.QMainWindow) and w.isVisible()
)


def settle(milliseconds=60):
    # QTest::qWait. PyQt's own would release Python's lock, which ParaView's tracing takes for granted.
    ctypes.PyDLL(None)["_ZN5QTest5qWaitEi"](milliseconds)


def find(path, parent=MAIN):
    """By the objects' names, with any levels left out. Of several, a visible one."""
    for name in path.split("/"):
        found = parent.findChildren(QtCore.QObject, name)
        if not found:
            raise AssertionError(f"there is no {name} in {parent.objectName()}")
        parent = next((each for each in found if each.isWidgetType() and each.isVisible()), found[-1])
    return parent


def gyre_menu(name):
    """The entries of Filters > Gyre or Sources > Gyre, as they are when it opens."""
    menu = find(f"menu{name}")
    menu.aboutToShow.emit()
    submenu = next(action.menu() for action in menu.actions() if action.text().replace("&", "") == "Gyre")
    submenu.aboutToShow.emit()
    return submenu


def entries(name):
    return {action.objectName(): action for action in gyre_menu(name).actions()}


def _choose_input(port, name):
    dialog = QtWidgets.QApplication.activeModalWidget()
    find(port, dialog).click()
    selection = find("pipelineView", dialog).findChild(QtCore.QItemSelectionModel, options=DIRECT)
    model = selection.model()
    flags = QtCore.Qt.MatchFlag.MatchExactly | QtCore.Qt.MatchFlag.MatchRecursive
    (index,) = model.match(model.index(0, 0), QtCore.Qt.ItemDataRole.DisplayRole, name, 1, flags)
    selection.setCurrentIndex(index, QtCore.QItemSelectionModel.SelectionFlag.ClearAndSelect)


def _choose_inputs(names):
    for port, name in names.items():
        _choose_input(port, name)
    QtWidgets.QApplication.activeModalWidget().accept()


def create(name, source=None, inputs=None):
    """Takes a proxy from the menu. `inputs` names the sources to choose for some ports in its dialog."""
    if source is not None:
        simple.SetActiveSource(source)
    settle()
    action = entries("Sources" if source is None else "Filters")[name]
    if not action.isEnabled():
        raise AssertionError(f"{name} is disabled")
    if inputs:
        QtCore.QTimer.singleShot(200, lambda: _choose_inputs(inputs))
    action.trigger()
    settle()
    return simple.GetActiveSource()


def apply():
    find("propertiesPanel/Accept").click()
    settle()


def control(name):
    return find(f"propertiesPanel/ProxyPanel/{name}")


def is_shown(name):
    return any(
        widget.isVisible()
        for widget in find("propertiesPanel/ProxyPanel").findChildren(QtWidgets.QWidget, name)
    )


def choose(name, text):
    box = control(name).findChild(QtWidgets.QComboBox)
    box.setCurrentIndex(box.findText(text))
    settle()


def type_into(field, text):
    field.selectAll()
    QtTest.QTest.keyClicks(field, text)
    QtTest.QTest.keyClick(field, QtCore.Qt.Key.Key_Tab)
    settle()


def show_advanced(shown):
    button = find("propertiesPanel/AdvancedButton")
    if button.isChecked() != shown:
        button.click()
    settle()


def screenshot(name, widget=MAIN):
    settle(300)
    picture = widget.screen().grabWindow(widget.winId()) if widget is MAIN else widget.grab()
    picture.save(str(Path(JOB["screenshots"], f"{name}.png")))
    return picture.toImage()


def take_messages():
    """What Output Messages shows, which is then cleared."""
    model = find("outputWidget/treeView").model()
    messages = [model.index(row, 0).data() for row in range(model.rowCount())]
    find("outputWidget/clearButton").click()
    return messages


def delete_all():
    for proxy in reversed(simple.GetSources().values()):
        simple.Delete(proxy)
    for view in set(simple.GetViews()) - set(simple.GetRenderViews()):
        layout = simple.GetLayout(view)
        place = layout.GetViewLocation(view)
        simple.Delete(view)
        layout.Collapse(place)
    simple.SetActiveView(simple.GetRenderViews()[0])
    simple.HideUnusedScalarBars()
    settle()


class WindowTest(unittest.TestCase):
    """Starts with an empty pipeline, and fails on any message that it does not take itself."""

    @classmethod
    def setUpClass(cls):
        MAIN.setGeometry(0, 0, 1600, 1200)
        docks = [find("pipelineBrowserDock"), find("propertiesDock")]
        MAIN.resizeDocks(docks, [150, 900], QtCore.Qt.Orientation.Vertical)
        MAIN.resizeDocks(docks[1:], [420], QtCore.Qt.Orientation.Horizontal)
        settle()
        take_messages()

    def tearDown(self):
        show_advanced(False)
        delete_all()
        self.assertEqual(take_messages(), [])
