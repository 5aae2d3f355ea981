"""The VTK classes vtkGyreName. Each names its ports, and has the accessors that ParaView calls."""

from collections.abc import Iterator, Mapping

from . import model
from .cpp import BANNER

_TYPES = {"int": "int", "count": "vtkIdType", "float": "double", "bool": "bool"}


def _number_setter(name: str, kind: str, count: int) -> str:
    values = [f"value{i}" for i in range(count)]
    parameters = ", ".join(f"{kind} {value}" for value in values)
    numbers = ", ".join(f"static_cast<double>({value})" for value in values)
    return f'void Set{name}({parameters}) {{ this->SetNumbers("{name}", {{{numbers}}}); }}'


def _accessors(item: model.Item, port: int) -> Iterator[str]:
    name = item.name
    match item:
        case model.Property(ignored=True) | model.Property(part_of=str()):
            pass
        case model.Number():
            yield _number_setter(name, "int" if item.is_integer else "double", len(item.default))
        case model.Numbers():
            yield f'void AddTo{name}(double value) {{ this->AddNumber("{name}", value); }}'
            yield f'void Clear{name}() {{ this->ClearNumbers("{name}"); }}'
        case model.Function():
            yield f'void Set{name}(vtkImplicitFunction* value) {{ this->SetFunction("{name}", value); }}'
        case model.Switch() | model.Choice():
            yield _number_setter(name, "int", 1)
        case model.Text():
            yield f'void Set{name}(const char* value) {{ this->SetText("{name}", value); }}'
        case model.Names():
            yield f'void AddTo{name}(const char* value) {{ this->AddName("{name}", value); }}'
            yield f'void Clear{name}() {{ this->ClearNames("{name}"); }}'
        case model.Information(type="text"):
            yield f'const char* Get{name}() {{ return this->GetText("{name}"); }}'
        case model.Information(size=1):
            kind = _TYPES[item.type]
            yield f'{kind} Get{name}() {{ return static_cast<{kind}>(*this->GetNumbers("{name}", 1)); }}'
        case model.Information():
            numbers = f'this->GetNumbers("{name}", {item.size})'
            yield f"double* Get{name}() VTK_SIZEHINT({item.size}) {{ return {numbers}; }}"
        case model.Input(multiple=True):
            yield f"void RemoveAll{name}() {{ this->RemoveAllInputConnections({port}); }}"
        case model.Input() | model.Seeds() if item.command:
            body = f"this->SetInputConnection({port}, source);"
            yield f"void {item.command}(vtkAlgorithmOutput* source) {{ {body} }}"


def header(description: model.Description) -> str:
    name = f"vtkGyre{description.class_name}"
    members = [line for port, item in enumerate(description.ports) for line in _accessors(item, port)]
    for item in description.properties:
        members += [] if item in description.ports else _accessors(item, 0)
    lines = [
        BANNER,
        f'#ifndef {name}_h\n#define {name}_h\n\n#include "vtkGyreAlgorithm.h"\n',
        "class vtkImplicitFunction;\n",
        f"/** {description.summary} */",
        f"class VTKGYREFILTERS_EXPORT {name} : public vtkGyreAlgorithm {{\npublic:",
        f"  static {name}* New();\n  vtkTypeMacro({name}, vtkGyreAlgorithm);\n",
        *(f"  {line}" for line in members),
        f"\nprotected:\n  {name}();\n}};\n\n#endif\n",
    ]
    return "\n".join(lines)


def _constructor(description: model.Description) -> str:
    def need(port: model.Item) -> str:
        if isinstance(port, model.Input) and port.optional:
            return "Input::Any" if port.multiple else "Input::Passed" if port.passed else "Input::Optional"
        return "Input::One"

    lists = (
        map(need, description.ports),
        (f'"{"vtkDataObject" if each.type == "input" else each.type}"' for each in description.outputs),
        (f'{{{each.index}, "{each.name}"}}' for each in description.selectors),
    )
    name = f"vtkGyre{description.class_name}"
    arguments = ", ".join(f"{{{', '.join(each)}}}" for each in lists)
    return (
        f"vtkStandardNewMacro({name});\n"
        f'{name}::{name}() : vtkGyreAlgorithm("{description.class_name}", {arguments}) {{}}\n'
    )


def source(filters: Mapping[str, model.Description]) -> str:
    includes = (f'#include "vtkGyre{name}.h"' for name in filters)
    return "\n".join(
        [BANNER, *includes, "\n#include <vtkObjectFactory.h>\n", *map(_constructor, filters.values())]
    )
