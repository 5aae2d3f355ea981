"""Generates what follows from the filters' descriptions.

python3 Tools/describe.py manual
    refreshes the property tables in docs/
python3 Tools/describe.py build FOLDER PACKAGE VERSION
    writes the C++ code and the XML into FOLDER, and the Python code into PACKAGE; CMake runs it
"""

import argparse
import sys
from pathlib import Path

from descriptions import cpp, manual, model, proxy_xml, python, vtk_classes
from descriptions.load import ICONS, ROOT, load
from descriptions.table import DescriptionError


def write_if_changed(path: Path, text: str) -> None:
    """A file that keeps its time stamp causes no rebuild."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def write_build_files(catalogue: model.Catalogue, folder: Path, package: Path, version: str) -> None:
    filters, bases = cpp.filters_by_class(catalogue), cpp.bases(catalogue)
    files = {
        folder / "Icons.qrc": proxy_xml.icon_resources(catalogue, str(ICONS)),
        folder / "Catalogue.cxx": cpp.catalogue_source(catalogue),
        folder / "Classes" / "Classes.cxx": vtk_classes.source(filters),
        package / "catalogue.py": python.catalogue_module(catalogue, version),
        package / "functions.py": python.functions_module(catalogue),
        package / "methods.py": python.methods_module(catalogue),
    }
    for name, description in catalogue.descriptions.items():
        files[folder / "Proxies" / f"{name}.xml"] = proxy_xml.proxy_xml(description)
        files[package / "plugin" / "xml" / f"{name}.xml"] = proxy_xml.python_proxy_xml(description)
    for name, items in cpp.items_by_class(catalogue).items():
        files[folder / "Properties" / f"{name}.h"] = cpp.header(name, bases.get(name), items)
    for name, description in filters.items():
        files[folder / "Classes" / f"vtkGyre{name}.h"] = vtk_classes.header(description)
    for own in (folder / "Proxies", folder / "Properties", folder / "Classes", package / "plugin" / "xml"):
        for stale in set(own.glob("*")) - set(files):
            stale.unlink()
    for path, text in files.items():
        write_if_changed(path, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("manual")
    build = commands.add_parser("build")
    build.add_argument("folder", type=Path)
    build.add_argument("package", type=Path)
    build.add_argument("version")
    arguments = parser.parse_args()
    try:
        catalogue = load()
        if arguments.command == "build":
            write_build_files(catalogue, arguments.folder, arguments.package, arguments.version)
        else:
            for page in sorted((ROOT / "docs").glob("*.md")):
                write_if_changed(page, manual.refreshed(page, catalogue))
    except DescriptionError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
