"""Distances and rays among walls, discs and polygons.

pymunk's own queries take vectors by value, which compiled code cannot pass on every platform.
"""

from .wall_list import WallList, clearance, walls_of

__all__ = ["WallList", "clearance", "walls_of"]
