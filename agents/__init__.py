"""The robot: its body, sensors and motors, and the drivers that control it."""

from .drivers import SCRIPTS, Brain, Driver, Script
from .robot import Robot
from .sensors import EnergySensor, IntensitySensor, RaySensor, Sensor
from .state import Status

__all__ = [
    "SCRIPTS",
    "Brain",
    "Driver",
    "EnergySensor",
    "IntensitySensor",
    "RaySensor",
    "Robot",
    "Script",
    "Sensor",
    "Status",
]
