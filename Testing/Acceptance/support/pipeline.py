"""Runs ParaView proxies on VTK objects, and listens to what they report."""

import contextlib
import inspect
import re
from dataclasses import dataclass, field

import numpy as np
from paraview import servermanager, simple
from vtkmodules.vtkCommonCore import VTK_STRING, vtkLogger, vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from support import digests
from support.datasets import copy_of
from support.descriptions import DESCRIPTIONS, mesh_input, seed_input
from support.settings import settings

proxies = vars(simple)  # LoadPlugin adds the plugin's here.


@dataclass
class Messages:
    errors: list = field(default_factory=list)
    warnings: list = field(default_factory=list)


_heard = Messages()


def _hear(_window, event, text):
    # The executive's own remark explains nothing, and file names and addresses would match patterns.
    if "returned failure for request" not in text:
        text = re.sub(r"\A.*, line \d+\n(\w+ \(0x\w+\): )?", "", text).strip()
        (_heard.errors if event == "ErrorEvent" else _heard.warnings).append(text)


_hear.CallDataType = VTK_STRING


def start():
    # Debian's ParaView 5.11.0 loads no Python plugin without this.
    vars(inspect).setdefault("getargspec", inspect.getfullargspec)
    simple.LoadPlugin(str(settings.plugin))
    window = vtkStringOutputWindow()
    window.AddObserver("ErrorEvent", _hear)
    window.AddObserver("WarningEvent", _hear)
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)


def rank():
    return vtkMultiProcessController.GetGlobalController().GetLocalProcessId()


def rank_count():
    return vtkMultiProcessController.GetGlobalController().GetNumberOfProcesses()


def is_symmetric():
    """Whether every rank runs the script."""
    return rank_count() == 1 or servermanager.vtkProcessModule.GetProcessModule().GetSymmetricMPIMode()


def wait_for_other_ranks():
    """The first rank to exit with a failure makes mpirun kill those that are still reporting theirs."""
    if is_symmetric():
        vtkMultiProcessController.GetGlobalController().Barrier()


@contextlib.contextmanager
def listening():
    """Yields Messages, which hold the block's VTK errors and warnings once it ends."""
    messages = Messages()
    _heard.errors, _heard.warnings = messages.errors, messages.warnings
    try:
        yield messages
    finally:
        _heard.errors, _heard.warnings = [], []


def output_of(proxy):
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def read(reader, time=None):
    """This rank's output of a reader or stock filter, which is then deleted."""
    reader.UpdatePipeline(time)
    data = copy_of(output_of(reader))
    simple.Delete(reader)
    return data


def create_on(name, source):
    """A filter of Gyre's or a stock one, with this as its mesh."""
    return proxies[name](**{mesh_input(DESCRIPTIONS[name]) if name in DESCRIPTIONS else "Input": source})


class Stage:
    """A Gyre proxy on the device under test, fed by a VTK object, another proxy or nothing.

    Use it in a `with`: a filter left alive would keep its mesh in the cache of later tests.
    """

    usual_time = None

    def __init__(self, name, data=None, **properties):
        self._producer = None
        if data is None:
            self.proxy = proxies[name]()
        elif hasattr(data, "SMProxy"):
            self.proxy = create_on(name, data)
        else:
            self._producer = simple.TrivialProducer()
            self.feed(data)
            self.proxy = create_on(name, self._producer)
        self.set(**{"Device": settings.device, **properties})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for proxy in (self.proxy, self._producer):
            if proxy is not None:
                simple.Delete(proxy)
        self.proxy = self._producer = None

    @property
    def output(self):
        return output_of(self.proxy)

    @property
    def algorithm(self):
        return self.proxy.GetClientSideObject()

    def feed(self, data):
        """Gives the filter other data, or the same again after a change in place."""
        self._producer.GetClientSideObject().SetOutput(data)
        self._producer.GetClientSideObject().Modified()
        self._producer.MarkModified(self._producer)

    def set(self, **properties):
        for name, value in properties.items():
            setattr(self.proxy, name, value)

    def info(self, name):
        self.proxy.UpdatePropertyInformation()
        return getattr(self.proxy, name)

    def attempt(self, time=None):
        """Executes, even if nothing changed, and returns the Messages."""
        self.algorithm.Modified()
        self.proxy.MarkModified(self.proxy)
        with listening() as messages:
            self.proxy.UpdatePipeline(self.usual_time if time is None else time)
        digests.note(self.algorithm)
        return messages

    def update(self, time=None, **properties):
        """Executes and returns the output. Fails on any message, and on a run on the wrong device."""
        self.set(**properties)
        messages = self.attempt(time)
        if messages.errors or messages.warnings:
            raise AssertionError(f"unexpected {messages}")
        wanted, used = self.proxy.Device.GetData(), self.info("LastDevice")
        if wanted != "Auto" and self.output.GetNumberOfElements(1) and not used.startswith(wanted):
            raise AssertionError(f"asked for {wanted}, ran on '{used}'")
        return self.output


class SeededStage(Stage):
    """A filter with seeds, which are set like a property: Seeds=positions, or a dataset."""

    def __init__(self, name, data, **properties):
        self._seeds = None
        super().__init__(name, data, **properties)

    def __exit__(self, *_):
        super().__exit__()
        self._drop_seeds(self._seeds)

    @staticmethod
    def _drop_seeds(seeds):
        if seeds is not None:
            simple.Delete(seeds)

    def set(self, **properties):
        if "Seeds" in properties:
            seeds, before = properties.pop("Seeds"), self._seeds
            if hasattr(seeds, "IsA"):
                self._seeds = simple.TrivialProducer()
                self._seeds.GetClientSideObject().SetOutput(seeds)
            else:
                self._seeds = simple.PolyLineSource(Points=np.ravel(seeds).astype(float).tolist())
            setattr(self.proxy, seed_input(DESCRIPTIONS[self.proxy.GetXMLName()]), self._seeds)
            self._drop_seeds(before)
        super().set(**properties)


def run(name, data=None, **properties):
    """The output of one clean update of a fresh proxy."""
    with Stage(name, data, **properties) as stage:
        return stage.update()


def survey_devices():
    """The proxy GyreDevices, with its lists filled."""
    devices = servermanager.misc.GyreDevices()
    devices.Survey()
    devices.UpdatePropertyInformation()
    return devices
