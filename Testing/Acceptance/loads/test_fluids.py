"""Where the density, the viscosities and the pressure come from, and what is said where they are missing."""

import itertools
import unittest

import numpy as np

from boundaries.common import opened
from boundaries.foam_box import CENTRES, Box, header, nonuniform
from contract.common import check_refused
from loads.common import LOCATIONS, along, at_rest, flow_rates, loads
from loads.flows import side
from support import datasets, lattices
from support.checks import EXACT, SINGLE, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, attributes
from support.pipeline import Stage

GAS = "thermoType { transport %s; equationOfState %s; }\nmixture { specie { molWeight 28.9; } %s }"
AIR_AT_400 = 2e5 * 28.9 / 8314.46261815324 / 400
DYNAMIC, KINEMATIC = "[1 -1 -2 0 0 0 0]", "[0 2 -2 0 0 0 0]"
# The file in constant/, its text, the pressure's dimensions, and the density and viscosity on the floor.
FLUIDS = {
    "plain": ("transportProperties", "transportModel Newtonian; nu 0.25;", KINEMATIC, 1, 0.25),
    "with dimensions": (
        "transportProperties",
        "nu nu [ 0 2 -1 0 0 0 0 ] 2.5e-01; // mu 7;",
        KINEMATIC,
        1,
        0.25,
    ),
    "a macro and rho": ("transportProperties", "air 0.25; nu [0 2 -1 0 0 0 0] $air; rho 4;", KINEMATIC, 4, 1),
    "the Foundation's": (
        "physicalProperties",
        "viscosityModel constant; nu 0.25 [m^2/s];",
        KINEMATIC,
        1,
        0.25,
    ),
    "two phases": (
        "transportProperties",
        "phases (water air); water { nu 2; rho 10; } air { nu 4; rho 1; }",
        DYNAMIC,
        3.25,
        8,
    ),
    "a liquid": (
        "thermophysicalProperties",
        GAS % ("const", "rhoConst", "equationOfState { rho 9; } transport { mu 3; }"),
        DYNAMIC,
        9,
        3,
    ),
    "Sutherland": (
        "thermophysicalProperties",
        GAS % ("sutherland", "perfectGas", "transport { As 2; Ts 100; }"),
        DYNAMIC,
        AIR_AT_400,
        32,
    ),
    "polynomials": (
        "thermophysicalProperties",
        GAS
        % (
            "polynomial",
            "icoPolynomial",
            "equationOfState { rhoCoeffs<8> (9 -0.01 0 0 0 0 0 0); } "
            "transport { muCoeffs<8> (1 0 1e-5 0 0 0 0 0); }",
        ),
        DYNAMIC,
        5,
        2.6,
    ),
}


def shear_flow(x):
    return along(0, x[:, 1])


class TestCases(unittest.TestCase):
    def box(self, name, text, dimensions=KINEMATIC):
        """A shear flow over the bottom, which is hotter than its cells, and has an eddy viscosity of 0.5."""
        box = Box(self, **dict.fromkeys(("left", "right", "top", "back", "front"), "patch"))
        box.write(f"constant/{name}", header("dictionary", name) + text)
        moving = "".join(
            f"{each} {{ type fixedValue; value {nonuniform(shear_flow(x))}; }}\n"
            for each, x in box.faces.items()
        )
        box.write_field("U", shear_flow(CENTRES), moving)
        free = '".*" { type zeroGradient; }\n'
        for field, value, floor in (
            ("p", 2e5, 2e5),
            ("T", 300, 400),
            ("nut", 7, 0.5),
            ("alpha.water", 0.25, 0.25),
        ):
            path = box.write_field(
                field,
                np.full(len(CENTRES), value),
                f"{free}bottom {{ type fixedValue; value uniform {floor}; }}",
            )
            if field == "p":
                path.write_text(path.read_text().replace("[0 0 0 0 0 0 0]", dimensions))
        return box

    @for_each(FLUIDS)
    def test_the_fluid_of_a_case(self, fluid):
        name, text, dimensions, density, viscosity = FLUIDS[fluid]
        with opened(self.box(name, text, dimensions).folder) as reader:
            total = loads(reader).total
        assert_close(total["ViscousForce"], [viscosity + 0.5 * density, 0, 0], SINGLE)
        assert_close(total["PressureForce"], [0, -2e5 * (1 if dimensions == DYNAMIC else density), 0], SINGLE)

    def test_files_as_windows_saves_them(self):
        box = self.box("transportProperties", "")
        text = header("dictionary", "transportProperties") + "nu\t0.25 ;\n"
        box.write("constant/transportProperties", "\xef\xbb\xbf" + text.replace("\n", "\r\n"))
        with opened(box.folder) as reader:
            assert_close(loads(reader).total["ViscousForce"], [0.75, 0, 0], SINGLE)

    def test_the_functions_reference_density(self):
        box = self.box("transportProperties", "nu 0.25;")
        box.write(
            "system/controlDict",
            header("dictionary", "controlDict") + "functions { f { type forces; rhoInf 4; } }",
        )
        with opened(box.folder) as reader:
            assert_close(loads(reader).total["ViscousForce"], [3, 0, 0], SINGLE)
            assert_close([flow_rates(reader)["right"]["MassFlowRate"]], 2, SINGLE)

    def test_a_laminar_case_ignores_an_old_nut(self):
        box = self.box("transportProperties", "nu 0.25;")
        box.write(
            "constant/turbulenceProperties",
            header("dictionary", "turbulenceProperties") + "simulationType laminar;",
        )
        with opened(box.folder) as reader:
            assert_close(loads(reader).total["ViscousForce"], [0.25, 0, 0], SINGLE)

    def test_a_non_newtonian_fluid_takes_the_saved_field(self):
        box = self.box("transportProperties", "transportModel BirdCarreau; nu 99;")
        with opened(box.folder) as reader, Stage("GyreWallLoads", reader) as stage:
            check_refused(self, stage, "BirdCarreau fluid.*Set Viscosity")
        box.write_field("nu", np.full(len(CENTRES), 5), '".*" { type calculated; value uniform 2; }')
        with opened(box.folder) as reader:
            assert_close(loads(reader).total["ViscousForce"], [2.5, 0, 0], SINGLE)

    @for_each(
        (
            ("", "no entry nu"),
            ('nu #calc "1/400";', "nu is not a plain number"),
            ("nu 1,5e-5;", "nu is not a plain number"),
            ("nu -1;", "nu is not a plain number"),
        )
    )
    def test_a_missing_viscosity_is_an_error(self, setup):
        with (
            opened(self.box("transportProperties", setup[0]).folder) as reader,
            Stage("GyreWallLoads", reader) as stage,
        ):
            check_refused(self, stage, f"gives no viscosity.*{setup[1]}.*Set Viscosity")
            self.assertGreater(stage.update(Viscosity=1).GetNumberOfCells(), 0)

    def test_a_field_that_is_not_loaded_is_named(self):
        with (
            opened(self.box(*FLUIDS["Sutherland"][:3]).folder) as reader,
            Stage("GyreWallLoads", reader) as stage,
        ):
            reader.CellArrays = ["U", "p"]
            check_refused(self, stage, "'T', which is not loaded")


class TestOtherData(unittest.TestCase):
    def flow(self, location, **arrays):
        mesh = lattices.hexahedra(3).painted(shear_flow)
        for name, value in arrays.items():
            mesh = mesh.with_array(location, name, np.full(len(mesh.sites(location)), float(value)))
        return datasets.multiblock(fluid=mesh.grid(), floor=at_rest(side(mesh, 1, 0)))

    @for_each(LOCATIONS)
    def test_arrays_by_their_names(self, location):
        for arrays, force in (
            ({"Laminar_Viscosity": 2, "Eddy_Viscosity": 3, "Density": 4, "Pressure": 5}, [5, -5, 0]),
            ({"nu": 2, "nut": 3, "rho": 4, "Static Pressure [Pa]": 5}, [20, -5, 0]),
        ):
            total = loads(self.flow(location, **arrays), location).total
            assert_close(total["PressureForce"] + total["ViscousForce"], force, EXACT)

    @for_each(LOCATIONS, LOCATIONS)
    def test_arrays_that_are_chosen(self, location, other):
        chosen = {"Pressure": [other, "a"], "EddyViscosity": [other, "b"], "PressureUnits": "Kinematic"}
        total = loads(self.flow(other, a=2, b=3, p=9), location, Viscosity=1, Density=5, **chosen).total
        assert_close(total["PressureForce"] + total["ViscousForce"], [4, -10, 0], EXACT)

    @for_each(LOCATIONS)
    def test_a_momentum_is_divided_by_the_density(self, location):
        data = self.flow(location, Density=4)
        for leaf, place in itertools.product(datasets.leaves(data), LOCATIONS):
            attributes(leaf, place).GetArray(FIELD).SetName("Momentum")
        assert_close(loads(data, Viscosity=1).total["ViscousForce"], [0.25, 0, 0], EXACT)
        outlet = flow_rates(data)["opening 2"]
        assert_close([outlet["FlowRate"], outlet["MassFlowRate"]], [0.125, 0.5], EXACT)

    @for_each((0.5, 12, 300, 1e5))
    def test_spaldings_law(self, y_plus):
        """The friction velocity is 2, and the density 3."""
        speeds = np.linspace(0, 40, 2_000_001)
        k = 0.41 * speeds
        speed = np.interp(y_plus, speeds + (np.exp(k) - 1 - k - k**2 / 2 - k**3 / 6) / 9.8, speeds)
        mesh = lattices.hexahedra(2)
        data = datasets.multiblock(
            fluid=mesh.painted(lambda x: 8 * speed * shear_flow(x)).grid(), floor=at_rest(side(mesh, 1, 0))
        )
        result = loads(data, CELLS, Density=3, Viscosity=1.5 / y_plus, WallFunction="Spalding")
        assert_close(result.on_faces(), [12, 0, 0], 1e-8)
        assert_close(result.on_faces("yPlus"), y_plus, 1e-8)

    def test_a_missing_viscosity_is_an_error(self):
        with Stage("GyreWallLoads", self.flow(POINTS)) as stage:
            check_refused(self, stage, "no viscosity.*Set Viscosity")

    @for_each(("GyreWallLoads", "GyreFlowRates"))
    def test_an_unknown_patch_is_an_error(self, name):
        with Stage(name, self.flow(CELLS, mu=1, p=0), Patches=["floor", "roof"]) as stage:
            check_refused(self, stage, "'roof'.*no such patch.*'floor'")
            stage.update(Patches=[" fl* "])

    def test_a_pressure_of_another_name_is_pointed_out(self):
        with Stage("GyreWallLoads", self.flow(CELLS, Druck=1), Viscosity=1) as stage:
            self.assertRegex(stage.attempt().warnings[0], "viscous only.*'Druck'")
            self.assertFalse(stage.output.GetCellData().HasArray("Cp"))

    def test_a_flow_without_walls_says_so(self):
        with Stage("GyreWallLoads", lattices.hexahedra(2).painted(np.ones_like).grid(), Viscosity=1) as stage:
            self.assertRegex(stage.attempt().warnings[0], "No wall was found")
