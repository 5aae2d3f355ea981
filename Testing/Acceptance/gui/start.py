"""What ParaView's GUI runs for test_paraview.py."""

import os
import sys
import traceback
import unittest
from pathlib import Path


def leave(status):
    sys.__stderr__.flush()
    os._exit(status)  # The GUI would swallow SystemExit and stay open.


def fail(*exception):
    traceback.print_exception(*exception, file=sys.__stderr__)
    leave(1)


sys.excepthook = fail
try:
    from paraview import simple

    from gui.window import JOB
    from support.settings import settings

    settings.data = Path(JOB["data"])

    if JOB["python_plugin"]:
        simple.LoadPlugin(JOB["python_plugin"], ns=vars(simple))
    suite = unittest.defaultTestLoader.loadTestsFromNames(JOB["suites"])
    leave(int(not unittest.TextTestRunner(sys.__stderr__, verbosity=2).run(suite).wasSuccessful()))
except Exception as error:
    fail(error)
