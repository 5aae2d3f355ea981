"""A reduced model gives the result of the whole flow that it stands for, on any number of ranks."""

import unittest

from contract import models
from cores.common import LOCATIONS
from ranks.common import symmetric
from support.checks import for_each


@symmetric
class TestReducedModels(unittest.TestCase):
    @for_each(models.MODELS, models.MAPS)
    def test_fields(self, model, row):
        models.check_map(model, row)

    @for_each(models.MODELS, LOCATIONS)
    def test_lines(self, model, association):
        models.check_lines(model, association)

    @for_each(models.MODELS, LOCATIONS)
    def test_cores(self, model, association):
        models.check_cores(model, association)
