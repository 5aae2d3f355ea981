"""What test_front_ends.py asks of each plugin. As a script it takes a plugin, a function with its arguments,
and the file for the answer."""

import json
import runpy
import sys
from pathlib import Path

from paraview import servermanager, simple, smstate

from contract import released, stored_state
from support import pipeline
from support.descriptions import DESCRIPTIONS
from support.settings import settings


def _help_of(item):
    found = item.GetDocumentation()
    return found and [found.GetShortHelp(), found.GetLongHelp(), found.GetDescription()]


def describe():
    facts = {key: value for key, value in released.current_interface().items() if "." in key}
    for name, description in DESCRIPTIONS.items():
        proxy = servermanager.ProxyManager().NewProxy(f"{description.kind}s", name)
        proxy.UpdateVTKObjects()
        menu = proxy.GetHints().FindNestedElementByName("ShowInMenu")
        facts[name] = {
            "label": proxy.GetXMLLabel(),
            "help": _help_of(proxy),
            "menu": menu and menu.GetAttribute("category"),
            "ports": [
                proxy.GetOutputPortName(port) for port in range(proxy.GetNumberOfAlgorithmOutputPorts())
            ],
            "panel": [
                [each.GetXMLLabel(), each.GetPanelVisibility(), _help_of(each)]
                for each in servermanager.PropertyIterator(proxy)
            ],
        }
    return facts


def save(path):
    stored_state.build()
    simple.SaveState(path) if path.endswith(".pvsm") else Path(path).write_text(smstate.get_state())


def load(path):
    """Returns what the state gets wrong."""
    (simple.LoadState if str(path).endswith(".pvsm") else runpy.run_path)(str(path))
    return stored_state.differences()


if __name__ == "__main__":
    plugin, function, *arguments, answer = sys.argv[1:]
    settings.plugin = Path(plugin)
    pipeline.start()
    Path(answer).write_text(json.dumps(globals()[function](*arguments)))
