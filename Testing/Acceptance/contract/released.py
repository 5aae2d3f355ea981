"""The names, defaults and choices that releases had, and the inputs that their menus offered each filter for.

The files in stored/ are read off a release's plugin, and never change. So they hold the descriptions to what
scripts and states rely on. A release adds its own, from the folder above this one:

    PYTHONPATH=. pvpython contract/released.py Gyre.so NAME
"""

import json
import sys
from pathlib import Path

from paraview import make_name_valid, servermanager, simple

from contract.offers import OFFERS, offered_for
from support.descriptions import DESCRIPTIONS

STORED = Path(__file__).with_name("stored")


def interfaces():
    return {path.name: json.loads(path.read_text()) for path in sorted(STORED.glob("*-interface.json"))}


def proxies():
    return {key.partition(".")[0] for interface in interfaces().values() for key in interface}


def _facts_of(name, held):
    facts = {"xml": name}
    if held.IsA("vtkSMVectorProperty") and not held.GetInformationOnly():
        facts["default"] = [held.GetElement(i) for i in range(held.GetNumberOfElements())]
    if choices := held.FindDomain("vtkSMEnumerationDomain"):
        entries = range(choices.GetNumberOfEntries())
        facts["choices"] = {choices.GetEntryText(i): choices.GetEntryValue(i) for i in entries}
    return facts


def current_interface():
    """That of the plugin that is loaded, by proxy and by Proxy.Property."""
    found = {name: {"offered for": []} for name in DESCRIPTIONS}
    for kind, offer in OFFERS.items():
        source = simple.TrivialProducer()
        source.GetClientSideObject().SetOutput(offer.data())
        for name in offered_for(source):
            found[name]["offered for"].append(kind)
        simple.Delete(source)
    for name, description in DESCRIPTIONS.items():
        proxy = servermanager.ProxyManager().NewProxy(f"{description.kind}s", name)
        each = servermanager.PropertyIterator(proxy)
        for held in each:
            found[f"{name}.{make_name_valid(held.GetXMLLabel())}"] = _facts_of(each.GetKey(), held)
    return found


if __name__ == "__main__":
    simple.LoadPlugin(str(Path(sys.argv[1]).resolve()))
    lines = [f"{json.dumps(key)}: {json.dumps(facts)}" for key, facts in sorted(current_interface().items())]
    (STORED / f"{sys.argv[2]}-interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
