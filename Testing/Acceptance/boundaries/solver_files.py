"""Writes a mesh of hexahedra with named zones as Fluent and EnSight do."""

import numpy as np

from support.cells import face_users, measure
from support.mesh import CELLS, POINTS

FLUENT_FACE_TYPES = {"interior": 2, "wall": 3, "velocity-inlet": 10, "radiator": 14}
FLUENT_X_VELOCITY = 111


def face_zones(mesh, zone_at):
    """Each face with its one or two cells, by what zone_at(centre, number of cells) calls it."""
    zones = {}
    for users in face_users(mesh.cells).values():
        face = users[0][1]
        zone = zone_at(mesh.points[list(face)].mean(axis=0), len(users))
        zones.setdefault(zone, []).append((face, [cell for cell, _ in users]))
    return zones


def _hexadecimal(numbers):
    return " ".join(f"{number:x}" for number in numbers)


def write_fluent(path, mesh, cell_zones, faces, flow):
    """Zones are "type:name". A cell zone has a range of cells. All but interior zones get the flow."""
    centroids = measure(mesh.points, mesh.cells)[1]
    case = [
        "(2 3)",
        f"(10 (0 1 {len(mesh.points):x} 0 3))",
        f"(12 (0 1 {len(mesh.cells):x} 0))",
        f"(13 (0 1 {sum(map(len, faces.values())):x} 0))",
        f"(10 (1 1 {len(mesh.points):x} 1 3)(",
        *(" ".join(f"{x:.17e}" for x in point) for point in mesh.points),
        "))",
    ]
    data, first = [], 1
    for number, (zone, members) in enumerate((cell_zones | faces).items(), 2):
        kind, name = zone.split(":")
        if zone in cell_zones:
            span, sites = (members[0] + 1, members[-1] + 1), centroids[members]
            case.append(f"(12 ({_hexadecimal((number, *span))} 1 4))")
        else:
            span = first, first + len(members) - 1
            sites = np.array([mesh.points[list(face)].mean(axis=0) for face, _ in members])
            first += len(members)
            case.append(f"(13 ({_hexadecimal((number, *span, FLUENT_FACE_TYPES[kind]))} 4)(")
            # A face's normal points into its first cell.
            case += [_hexadecimal(i + 1 for i in (*face[::-1], *cells, -1)[:6]) for face, cells in members]
            case.append("))")
        case.append(f"(45 ({number} {kind} {name})())")
        for axis in range(3 * (kind != "interior")):
            data.append(f"(300 ({FLUENT_X_VELOCITY + axis} {number} 1 0 1 {span[0]} {span[1]})\n(")
            data += [*(f"{value:.17e}" for value in flow(sites)[:, axis]), "))"]
    path.write_text("\n".join(case) + "\n")
    path.with_suffix(".dat").write_text("\n".join(data) + "\n")


def _columns(values):
    return [f"{value:12.5e}" for value in np.asarray(values).T.ravel()]


def write_ensight(path, parts, location):
    """Each part is a mesh of hexahedra or quadrilaterals, and a function for its velocity or None."""
    geometry = ["mesh", "mesh", "node id off", "element id off"]
    velocity = ["velocity"]
    for number, (name, (mesh, flow)) in enumerate(parts.items(), 1):
        element = {8: "hexa8", 4: "quad4"}[len(mesh.cells[0].ids)]
        geometry += ["part", f"{number:10}", name, "coordinates", f"{len(mesh.points):10}"]
        geometry += [*_columns(mesh.points), element, f"{len(mesh.cells):10}"]
        geometry += ["".join(f"{i + 1:10}" for i in cell.ids) for cell in mesh.cells]
        if flow is not None:
            velocity += ["part", f"{number:10}", "coordinates" if location == POINTS else element]
            velocity += _columns(flow(mesh.sites(location)))
    path.with_suffix(".geo").write_text("\n".join(geometry) + "\n")
    path.with_suffix(".vel").write_text("\n".join(velocity) + "\n")
    per = "element" if location == CELLS else "node"
    path.write_text(
        f"FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: {path.stem}.geo\n"
        f"VARIABLE\nvector per {per}: Velocity {path.stem}.vel\n"
    )
