from .drivers import Brain, Driver
from .robot import Robot
from .script_names import SCRIPTS, Script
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
