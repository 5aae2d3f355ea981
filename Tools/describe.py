"""Generates what follows from the filters' descriptions.

python3 Tools/describe.py manual        refreshes the property tables in docs/
python3 Tools/describe.py build FOLDER  writes the proxy XML, the C++ headers and the icon list; CMake runs it
"""

import argparse
import sys
from pathlib import Path

from descriptions import cpp, manual, model, proxy_xml
from descriptions.load import ICONS, ROOT, load
from descriptions.table import DescriptionError


def write_if_changed(path: Path, text: str) -> None:
    """A file that keeps its time stamp causes no rebuild."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def write_build_files(catalogue: model.Catalogue, folder: Path) -> None:
    files = {folder / "Icons.qrc": proxy_xml.icon_resources(catalogue, str(ICONS))}
    for name, description in catalogue.descriptions.items():
        files[folder / "Proxies" / f"{name}.xml"] = proxy_xml.proxy_xml(description)
    for name, items in cpp.items_by_class(catalogue).items():
        files[folder / "Properties" / f"{cpp.short_name(name)}.h"] = cpp.header(name, items, catalogue)
    for stale in {*folder.glob("Proxies/*.xml"), *folder.glob("Properties/*.h")} - set(files):
        stale.unlink()
    for path, text in files.items():
        write_if_changed(path, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("manual")
    commands.add_parser("build").add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        catalogue = load()
        if arguments.command == "build":
            write_build_files(catalogue, arguments.folder)
        else:
            for page in sorted((ROOT / "docs").glob("*.md")):
                write_if_changed(page, manual.refreshed(page, catalogue))
    except DescriptionError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
