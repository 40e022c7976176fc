from neatarena.agents import SCRIPTS
from neatarena.lab.catalogue import catalogue


def test_every_scripted_driver_is_described():
    assert list(catalogue()["drivers"]) == list(SCRIPTS)
