from .drivers import Brain, Driver
from .plugin_sensor import PluginSensor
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
    "PluginSensor",
    "RaySensor",
    "Robot",
    "Script",
    "Sensor",
    "Status",
]
