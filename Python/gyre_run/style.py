"""The look that all pictures share."""

from paraview import simple

from .proxies import Proxy

SIZE = (1400, 900)
INK = (0.12, 0.13, 0.16)
GREY = (0.8, 0.81, 0.84)


def make_view(time: float | None) -> Proxy:
    # ParaView would otherwise reset the camera at the first render.
    simple._DisableFirstRenderCameraReset()
    view = simple.GetActiveViewOrCreate("RenderView")
    view.UseColorPaletteForBackground = 0
    view.Background = (1, 1, 1)
    view.OrientationAxesLabelColor = INK
    if time is not None:
        view.ViewTime = time
    return view


def show_plain(source: Proxy, view: Proxy, colour: tuple[float, float, float]) -> Proxy:
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = colour
    return display


def colour_by(
    display: Proxy,
    array: tuple[str, str, str],
    preset: str,
    span: tuple[float, float],
    title: str,
    view: Proxy,
) -> None:
    """Colours by an association, a name and a component, with a legend."""
    simple.ColorBy(display, array)
    colours = simple.GetColorTransferFunction(array[1])
    colours.ApplyPreset(preset, True)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.RescaleTransferFunction(*span)
    display.SetScalarBarVisibility(view, True)
    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = title, ""
    legend.TitleColor = legend.LabelColor = INK
    legend.TitleFontSize, legend.LabelFontSize = 18, 16
    legend.AddRangeLabels = 0  # they run into the round ones
    legend.AutoOrient = 0
    legend.Orientation = "Horizontal"
    legend.WindowLocation = "Any Location"
    legend.Position, legend.ScalarBarLength = (0.62, 0.03), 0.32


def caption(text: str, view: Proxy) -> None:
    # VTK takes text between dollars for a formula, and a bar for a column's end. A bar has no escape.
    plain = text.replace("$", r"\$").replace("|", "\N{BROKEN BAR}")
    display = simple.Show(simple.Text(registrationName="Caption", Text=plain), view)
    display.Color, display.FontSize = INK, 20
    display.WindowLocation = "Any Location"
    display.Position = (0.02, 0.95)
