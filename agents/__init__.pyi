from .drivers import Brain, Driver
from .plugin_sensor import PluginSensor
from .robot import Robot
from .script_names import SCRIPTS, Script
from .sensors import (
    BatterySensor,
    Bumper,
    Compass,
    EnergySensor,
    FloorSensor,
    GoalSensor,
    IntensitySensor,
    NearestSensor,
    RaySensor,
    Sensor,
)
from .state import Status

__all__ = [
    "SCRIPTS",
    "BatterySensor",
    "Brain",
    "Bumper",
    "Compass",
    "Driver",
    "EnergySensor",
    "FloorSensor",
    "GoalSensor",
    "IntensitySensor",
    "NearestSensor",
    "PluginSensor",
    "RaySensor",
    "Robot",
    "Script",
    "Sensor",
    "Status",
]
