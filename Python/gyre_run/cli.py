"""Runs a command, and turns its failure into one line and an exit status."""

from paraview import simple

from . import files, gui, opening, pipeline, report
from .errors import GyreError, say
from .names import as_text
from .options import Options, parse


def run(options: Options) -> None:
    analysis = pipeline.analyse(options)
    report.print_analysis(analysis)
    files.prepare_directory(options.output)
    view = pipeline.draw(analysis)
    report.print_files(files.write(analysis, view, opening.input_of(options.file), options.output))


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    try:
        for path in (options.file, options.output):
            if as_text(str(path)) != str(path):
                raise GyreError(
                    f"ParaView takes only paths that are UTF-8; rename or link {as_text(str(path))}"
                )
        if options.command == "gui":
            gui.start(options, arguments)
        else:
            run(options)
    except GyreError as error:
        say(str(error))
        return 1
    finally:
        # A view that outlives the connection is freed after its GL context, and X then ends the process.
        simple.Disconnect()
    return 0
