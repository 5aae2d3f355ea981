"""A description as ParaView's server manager XML, and the icons as a list of Qt resources."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from . import model
from .names import number

_COMPONENTS = {"scalar": "1", "vector": "2,3", "any": None}
_TAGS = {"int": "Int", "bool": "Int", "count": "IdType", "float": "Double", "text": "String"}
_ICON_PREFIX = "/Gyre"
_AUTOMATIC = "(automatic)"


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    """Leaves out the attributes that are None or False."""
    element = SubElement(parent, tag)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for key, value in attributes.items():
        if value is not None and value is not False:
            element.set(key.rstrip("_"), "1" if value is True else str(value))


def _numbers(values: Iterable[float]) -> str:
    return " ".join(map(number, values))


def _hints(element: Element) -> Element:
    hints = element.find("Hints")
    return _add(element, "Hints") if hints is None else hints


def _decorate(element: Element, mode: str, name: str, values: list[str], negated: bool = False) -> None:
    test = {"value": values[0]} if len(values) == 1 else {"values": " ".join(values)}
    decorator = {"type": "GenericDecorator", "mode": mode, "property": name, "inverse": negated}
    _add(_hints(element), "PropertyWidgetDecorator", **decorator, **test)


def _add_condition(
    element: Element, mode: str, condition: model.Condition | None, description: model.Description
) -> None:
    if condition and (switch := description.find(condition.name)):
        numbers = switch.choices if isinstance(switch, model.Choice) else {}
        values = [
            int(each) if isinstance(each, bool) else numbers.get(each, each) for each in condition.values
        ]
        _decorate(element, mode, switch.xml_name, list(map(str, values)), condition.negated)


def _start(proxy: Element, tag: str, item: model.Item, **attributes: object) -> Element:
    return _add(proxy, tag, name=item.xml_name, label=item.label, **attributes)


def _finish(element: Element, item: model.Item, description: model.Description) -> None:
    _add_condition(element, "visibility", item.shown, description)
    _add(element, "Documentation").text = item.help


def _require_input(domain: Element, name: str) -> None:
    _add(_add(domain, "RequiredProperties"), "Property", function="Input", name=name)


def _add_groups(element: Element, *names: str) -> None:
    groups = _add(element, "ProxyGroupDomain", name="groups")
    for name in names:
        _add(groups, "Group", name=name)


def _add_input(proxy: Element, port: int, item: model.Input, description: model.Description) -> None:
    element = _start(
        proxy,
        "InputProperty",
        item,
        command=item.command or ("AddInputConnection" if item.multiple else "SetInputConnection"),
        port_index=port if port and not item.command else None,
    )
    if item.multiple:
        _set(element, clean_command=f"RemoveAll{item.name}", multiple_input=True)
    elif item.optional:
        _set(element, null_on_empty=True, panel_widget="input_selector")
    _add_groups(element, "sources", "filters")
    types = _add(element, "DataTypeDomain", name="input_type")
    for kind in ("vtkDataSet", "vtkHyperTreeGrid") if item.trees else ("vtkDataSet",):
        _add(types, "DataType", value=kind)
    if port == 0 and item.axes:
        _add(element, "GyreMeshDomain", name="mesh", axes=item.axes, time_steps=item.time_steps)
    selectors = [each for each in description.selectors if each.input == item.name]
    for holds in dict.fromkeys(each.holds for each in selectors):
        optional = all(each.optional for each in selectors if each.holds == holds)
        _add(
            element,
            "InputArrayDomain",
            name=holds,
            number_of_components=_COMPONENTS[holds],
            optional=optional,
        )
    if item.needs:
        place, holds = item.needs
        _add(
            element,
            "InputArrayDomain",
            name="needs",
            attribute_type=place,
            number_of_components=_COMPONENTS[holds],
        )
    if item.optional:
        _add(_hints(element), "Optional")
    _finish(element, item, description)


def _start_value(proxy: Element, kind: str, item: model.Property, default: str, size: int = 1) -> Element:
    return _start(
        proxy,
        f"{_TAGS[kind]}VectorProperty",
        item,
        command=None if item.ignored else f"Set{item.name}",
        number_of_elements=size,
        default_values=default,
    )


def _start_number(proxy: Element, item: model.Number) -> Element:
    kind, size = "int" if item.is_integer else "float", len(item.default)
    element = _start_value(proxy, kind, item, _numbers(item.default), size)
    # With both ends ParaView shows a slider, so the upper one is given only where that is wanted.
    low, high = item.slider or (0 if item.range.or_zero else item.range.low, None)
    if item.follows_bounds:
        extent = {"mode": "scaled_extent", "default_mode": "max", "scale_factor": "1.0"} if size == 1 else {}
        _require_input(_add(element, "BoundsDomain", name="bounds", **extent), "Input")
    elif low is not None:
        ends = {"min": _numbers([low] * size), "max": None if high is None else _numbers([high] * size)}
        _add(element, f"{_TAGS[kind]}RangeDomain", name="range", **ends)
    return element


def _start_list(proxy: Element, tag: str, item: model.Property) -> Element:
    element = _start(proxy, tag, item, number_of_elements=0)
    _set(element, command=f"AddTo{item.name}", clean_command=f"Clear{item.name}")
    _set(element, repeat_command=True, number_of_elements_per_command=1)
    _add(_hints(element), "ShowLabel")
    return element


def _start_selector(proxy: Element, item: model.Selector, description: model.Description) -> Element:
    element = _start(
        proxy,
        "StringVectorProperty",
        item,
        command="SetInputArrayToProcess",
        number_of_elements=5,
        element_types="0 0 0 0 2",
    )
    is_plain = item.optional or item.automatic or item.holds == "scalar"
    tag = "ArrayListDomain" if is_plain else "GyreVelocityDomain"
    domain = _add(element, tag, name="array_list", input_domain_name=item.holds)
    if item.optional or item.automatic:
        none = _AUTOMATIC if item.automatic else "None"
        _set(element, default_values=f"{item.index};0;0;0;{none}", default_values_delimiter=";")
        # While the input is empty, that entry gives errors in the panel, and choosing a default crashes.
        may_be_empty = any(each.optional for each in description.inputs if each.name == item.input)
        _set(domain, none_string=None if may_be_empty else none)
        _add(_hints(element), "NoDefault")
    else:
        _set(domain, attribute_type="Vectors" if item.holds == "vector" else "Scalars")
    _require_input(domain, next(each.xml_name for each in description.inputs if each.name == item.input))
    return element


def _start_information(proxy: Element, item: model.Information, description: model.Description) -> Element:
    element = _start(
        proxy,
        f"{_TAGS[item.type]}VectorProperty",
        item,
        command=f"Get{item.name}",
        information_only=True,
        panel_visibility="advanced",
    )
    if item.size is None:
        _set(element, si_class="vtkSIDataArrayProperty", repeatable=True)
    else:
        zeros = "" if item.type == "text" else _numbers([0] * item.size)
        _set(element, number_of_elements=item.size, default_values=zeros)
    if item.name == "LastDevice":
        # Every filter has this property, so its domain sees each trace start.
        _add(element, "GyreTraceDomain", name="trace")
    if description.kind != "service":
        # Python gets no attribute for an information property whose visibility is "never". A condition that
        # cannot hold keeps it out of the panel instead, where it would lag one update behind.
        _decorate(element, "visibility", "Device", ["-1"])
    return element


def _start_property(proxy: Element, item: model.Property, description: model.Description) -> Element:
    match item:
        case model.Number():
            element = _start_number(proxy, item)
        case model.Numbers():
            element = _start_list(proxy, "DoubleVectorProperty", item)
            _set(element, animateable=True)
        case model.Function():
            element = _start(proxy, "ProxyProperty", item, command=f"Set{item.name}")
            domain = _add(element, "ProxyListDomain", name="proxy_list")
            for text in item.choices:
                _add(domain, "Proxy", group="implicit_functions", name=text)
        case model.Helper():
            element = _start(proxy, "ProxyProperty", item, command="IgnoreHelper")
            domain = _add(element, "ProxyListDomain", name="proxy_list")
            _add(domain, "Group", name=item.proxies, default=item.default)
        case model.Switch():
            element = _start_value(proxy, "bool", item, str(int(item.default)))
            _add(element, "BooleanDomain", name="bool")
        case model.Choice():
            element = _start_value(proxy, "int", item, str(item.choices[item.default]))
            domain = _add(element, "EnumerationDomain", name="enum")
            for text, value in item.choices.items():
                _add(domain, "Entry", value=value, text=text)
        case model.Text():
            element = _start_value(proxy, "text", item, item.default)
            _set(element, panel_widget=item.widget)
            if item.is_file:
                _add(element, "FileListDomain", name="files")
            if item.is_multiline:
                _add(_hints(element), "Widget", type="multi_line")
        case model.Files():
            element = _start_list(proxy, "StringVectorProperty", item)
            _add(element, "FileListDomain", name="files")
        case model.Names():
            element = _start_list(proxy, "StringVectorProperty", item)
        case model.Selector():
            element = _start_selector(proxy, item, description)
        case model.Action():
            widget = None if description.kind == "service" else "command_button"
            element = _start(proxy, "Property", item, command=item.command, panel_widget=widget)
        case model.Seeds():
            element = _start(proxy, "InputProperty", item, command=item.command)
            _add_groups(element, "sources")
            _add(_add(element, "ProxyListDomain", name="proxy_list"), "Group", name="seed_sources")
        case model.Information():
            element = _start_information(proxy, item, description)
        case _:
            element = _start(proxy, "DoubleVectorProperty", item, information_only=True, repeatable=True)
            _add(element, "TimeStepsInformationHelper")
    return element


def _add_menu_hints(proxy: Element, description: model.Description) -> None:
    hints = _hints(proxy)
    icon = description.icon and f":{_ICON_PREFIX}/{description.icon}"
    _add(hints, "ShowInMenu", category=description.category, icon=icon)
    if description.menu_setup or description.find("ActivateResult"):
        _add(hints, "InitializationHelper", class_="vtkSMGyreMenuDefaults", setup=description.menu_setup)
    for files in (each for each in description.properties if isinstance(each, model.Files)):
        _add(
            hints, "ReaderFactory", extensions=" ".join(files.extensions), file_description=description.label
        )
    if description.look:
        _add(hints, "GyreLook", kind=description.look)
    if description.outlines_input:
        _add(hints, "Visibility", replace_input=2)
    for port, output in enumerate(description.outputs):
        if output.view:
            _add(hints, "View", type=output.view, port=port)
        if output.representation:
            _add(hints, "RepresentationType", view="RenderView", type=output.representation, port=port)


def _text_of(root: Element) -> str:
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _proxy_tree(description: model.Description) -> Element:
    is_service = description.kind == "service"
    root = Element("ServerManagerConfiguration")
    proxy = _add(
        _add(root, "ProxyGroup", name="misc" if is_service else f"{description.kind}s"),
        "Proxy" if is_service else "SourceProxy",
        name=description.name,
        class_=f"vtkGyre{description.class_name}",
        label=description.label,
        processes="dataserver" if is_service else None,
    )
    summaries = {"short_help": description.summary, "long_help": description.long_summary}
    _add(proxy, "Documentation", **summaries).text = description.help
    # A script's active source goes to the first input in the XML.
    for port, each in sorted(enumerate(description.inputs), key=lambda pair: pair[1].xml_name != "Input"):
        _add_input(proxy, port, each, description)
    if len(description.outputs) > 1:
        for port, output in enumerate(description.outputs):
            _add(proxy, "OutputPort", name=output.name, index=port)
    for item in (each for each in description.properties if not each.part_of):
        element = _start_property(proxy, item, description)
        _set(element, panel_visibility="never" if item.ignored else "advanced" if item.advanced else None)
        _add_condition(element, "enabled_state", item.enabled, description)
        _finish(element, item, description)
    groups: dict[str, Element] = {}
    for member in (*description.inputs, *description.properties):
        if member.group:
            if member.group not in groups:
                groups[member.group] = _add(proxy, "PropertyGroup", label=member.group)
            _add(groups[member.group], "Property", name=member.xml_name)
    if not is_service:
        _add_menu_hints(proxy, description)
    return root


def proxy_xml(description: model.Description) -> str:
    return _text_of(_proxy_tree(description))


def _leave_choice_to_runtime(selector: Element, domain: Element, description: model.Description) -> None:
    """ParaView would take the first vector, be it the normals."""
    if description.main_selector:
        _set(domain, none_string=_AUTOMATIC)
    else:
        # With that entry, the panel gives errors while an optional input is empty.
        _add(_hints(selector), "NoDefault")


def python_proxy_xml(description: model.Description) -> str:
    """The same for the Python plugin, less what needs a C++ class or a Qt resource."""
    root = _proxy_tree(description)
    proxy = root[0][0]
    _set(proxy, class_=f"gyre.plugin.proxies.{description.name}", si_class="vtkSIPythonSourceProxy")
    for parent in proxy.iter():
        for element in list(parent):
            if element.tag == "GyreVelocityDomain":
                element.tag = "ArrayListDomain"
                if element.get("attribute_type") == "Vectors":
                    _leave_choice_to_runtime(parent, element, description)
            elif element.tag.startswith("Gyre") or element.tag == "InitializationHelper":
                parent.remove(element)
            element.attrib.pop("icon", None)
    return _text_of(root)


def icon_resources(catalogue: model.Catalogue, folder: str) -> str:
    root = Element("RCC")
    resources = _add(root, "qresource", prefix=_ICON_PREFIX)
    for icon in sorted({each.icon for each in catalogue.descriptions.values() if each.icon}):
        _add(resources, "file", alias=icon).text = f"{folder}/{icon}"
    return _text_of(root)
