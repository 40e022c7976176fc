"""Our robot tasks as a pymunk user would write them, in a lean Python loop.

It reads its numbers from our presets, and gives pymunk the same settings as we do. Where arithmetic beats a query of
pymunk, it uses arithmetic. It does not cut a move short at a contact, as we do, which spares it some work.
Its robots therefore sink into pucks, and push them somewhat differently.
"""

import math
from collections.abc import Callable, Sequence
from random import random
from typing import Any

import pymunk

from neatarena import lab
from neatarena.arenas.plan import Role, corners_of, plan_of
from neatarena.simulator import Bout
from neatarena.simulator.spaces import build_space

Task = lab.Solo | lab.Contest
Network = Callable[[list[float]], Sequence[float]]
Outcome = dict[str, float]
WALLS = pymunk.ShapeFilter(mask=1)
_PAPER = lab.load_config("paper-light-seeking")


class Disc:
    """A robot or a puck in one bout."""

    __slots__ = (
        *("shape", "body", "kind", "radius", "x", "y", "cos", "sin", "gap", "near", "network", "sensors", "settings"),
        *("active", "energy", "advance", "turn", "lights", "ticks", "avoided", "roamed", "passed"),
    )

    def __init__(self, shape: pymunk.Circle, kind: Any, x: float, y: float, heading: float) -> None:
        self.shape = shape
        self.body: Any = shape.body
        self.body.position, self.body.velocity, self.body.angle = (x, y), (0, 0), heading
        self.kind, self.radius, self.x, self.y = kind, shape.radius, x, y
        self.cos, self.sin, self.gap, self.active = math.cos(heading), math.sin(heading), 0.0, True
        self.energy = self.advance = self.turn = self.avoided = self.roamed = 0.0
        self.lights = self.ticks = self.passed = 0
        self.near: list[tuple[float, float, float, Disc]] = []
        self.network: Any = None
        self.sensors: Any = None
        self.settings: Any = None


class Room:
    """One trial, with a space that serves every genome. Our own code draws it, so that both play one task."""

    def __init__(self, task: Task, trial: int) -> None:
        bout = Bout(task, ["manual"] * task.populations, trial)
        self.task, self.arena, self.ticks, self.substeps = task, bout.arena, 0, task.substeps
        self.sides, self.hold, self.pucks = bout.sides, bout.hidden.hold, bout.pucks.tolist()
        self.starts = bout.robots[["x", "y", "heading"]].tolist()
        self.energy, self.first_lights = bout.robots["outcome"]["energy"].item(0), bout.lights[["x", "y"]].tolist()
        self.space, self.discs, *_ = build_space(
            task.model_copy(update={"arena": self.arena}), len(self.sides), len(self.pucks)
        )
        self.lights: list[tuple[float, float]] = []
        self.zones: dict[int, list[tuple[float, ...]]] = {}
        self.walled = self._furnish(bout)
        self.sensors = [[self._sensor(each) for each in task.robot_of(side).sensors] for side in range(2)]

    def _furnish(self, bout: Bout) -> bool:
        """Returns whether there is anything solid but the outer walls. Zones are circles or upright boxes."""
        plan, ground, pucks = plan_of(self.arena), self.space.static_body, iter(self.discs[len(self.sides) :])
        rest = plan.solids[len(self.arena.walls) :].tolist()
        solids: list[pymunk.Shape] = [pymunk.Segment(ground, row[:2], row[2:4], row[4]) for row in rest]
        for item, (x, y, angle) in zip(plan.items, bout.items.tolist(), strict=True):
            corners, radius = corners_of(plan, item, x, y, angle), float(item.radius)
            if item.role == Role.PUCK:
                puck: Any = next(pucks)
                puck.unsafe_set_radius(radius)
                puck.body.mass = item.mass
            elif item.role != Role.OBSTACLE:
                half_sizes = (corners.max(axis=0) - (x, y)).tolist()
                self.zones.setdefault(item.role, []).append((x, y, *half_sizes, radius * radius))
            else:
                solids += [
                    pymunk.Poly(ground, corners.tolist()) if item.corners else pymunk.Circle(ground, radius, (x, y))
                ]
        self.space.add(*solids)
        for disc in self.discs:
            disc.filter = pymunk.ShapeFilter(categories=2)
        return bool(solids or self.arena.walls)

    def _sensor(self, sensor: Any) -> tuple[Callable[[Disc, float, float], float], float, float, float]:
        """A function of the robot and of the way that it faces, the cos and sin of its angle, and its noise."""
        kind, (width, height), walled = sensor.kind, self.arena.size, self.walled
        numbers, query = dict(sensor), self.space.segment_query_first
        reach, gain, edge = numbers.get("range", 0), numbers.get("gain", 0), getattr(sensor, "edge", 0)
        near, from_centre, graded = numbers.get("near", 0) ** 2, numbers.get("from_centre"), kind == "range"
        zones = self.zones.get(getattr(sensor, "role", -1)) or self.zones.get(Role.CHARGER, [])

        sees_lights = kind == "light"

        def intensity(robot: Disc, cos: float, sin: float) -> float:
            x, y, total = robot.x + robot.radius * cos, robot.y + robot.radius * sin, 0.0
            for to_x, to_y in self.lights if sees_lights else ((robot.near[0][3].x, robot.near[0][3].y),):
                dx, dy = to_x - x, to_y - y
                if (ahead := dx * cos + dy * sin) > 0:
                    squared = dx * dx + dy * dy
                    if ahead * ahead > edge * squared and not (walled and query((x, y), (to_x, to_y), 0, WALLS)):
                        total += near / squared if squared > near else 1.0
            return gain * total

        def ray(robot: Disc, cos: float, sin: float) -> float:
            x, y, start = robot.x, robot.y, 0.0 if from_centre else robot.radius
            run = most = start + reach
            end_x, end_y = x + most * cos, y + most * sin
            if walled:
                if robot.gap < reach and (hit := query((x, y), (end_x, end_y), 0, WALLS)):
                    run *= hit.alpha
            elif not (0 < end_x < width and 0 < end_y < height):
                across, up = (width - x if cos > 0 else x), (height - y if sin > 0 else y)
                run = min(across / (abs(cos) + 1e-300), up / (abs(sin) + 1e-300))
            for dx, dy, gap, other in robot.near:
                if gap < reach and (ahead := dx * cos + dy * sin) > 0:
                    chord = other.radius**2 - (dx * sin - dy * cos) ** 2
                    run = min(run, ahead - math.sqrt(chord)) if chord > 0 else run
            return 0.0 if run >= most else 1 - (run - start) / reach if graded else 1.0

        def nearest(robot: Disc, cos: float, sin: float) -> float:
            least, wanted = reach, kind if kind == "puck" else robot.kind if kind == "teammate" else 1 - robot.kind
            for dx, dy, gap, other in robot.near:
                if gap < least and other.kind == wanted and (ahead := dx * cos + dy * sin) > 0:
                    least = gap if ahead * ahead > edge * (dx * dx + dy * dy) else least
            return 1 - least / reach

        def goal(robot: Disc, cos: float, sin: float) -> float:
            dx, dy = zones[0][0] - robot.x, zones[0][1] - robot.y
            cosine = (dx * cos + dy * sin) / math.hypot(dx, dy)
            return cosine if kind == "goal" else 1.0 if cosine * abs(cosine) > edge else 0.0

        full = self.task.rules.energy.start
        readers = {
            **dict.fromkeys(("light", "robot"), intensity),
            **dict.fromkeys(("range", "wall_warning"), ray),
            **dict.fromkeys(("puck", "teammate", "rival"), nearest),
            **dict.fromkeys(("goal", "goal_slice"), goal),
            "floor": lambda robot, cos, sin: float(lies_in(zones[0], robot)),
            "battery": lambda robot, cos, sin: robot.energy / full,
            "energy_lead": lambda robot, cos, sin: max(-1.0, (robot.energy - robot.near[0][3].energy) / sensor.scale),
        }
        return readers[kind], getattr(sensor, "cos", 1.0), getattr(sensor, "sin", 0.0), sensor.noise

    def _start(self, networks: Sequence[Network]) -> tuple[list[Disc], list[Disc]]:
        kinds = [*self.sides, *["puck"] * len(self.pucks)]
        for shape in self.discs:
            if shape.space:
                self.space.remove(shape)
        discs = [Disc(*each, *pose) for *each, pose in zip(self.discs, kinds, self.starts + self.pucks, strict=True)]
        self.space.add(*self.discs)
        for robot in discs[: len(self.sides)]:
            body = self.task.robot_of(robot.kind)
            robot.network, robot.sensors, robot.energy = networks[robot.kind], self.sensors[robot.kind], self.energy
            robot.settings = body.drive, body.speed, body.turn, body.motor_noise, self.task.rules.tick / body.ramp_time
            robot.body.mass = 1
        self.lights = list(self.first_lights)
        return discs[: len(self.sides)], discs[len(self.sides) :]

    def _stalls(self, robot: Disc, vx: float, vy: float, wall: Any) -> bool:
        x, y, radius, (width, height) = robot.x, robot.y, robot.radius, self.arena.size
        if wall:
            return robot.gap <= 0 and wall.gradient.x * vx + wall.gradient.y * vy < 0
        if (x <= radius and vx < 0) or (x >= width - radius and vx > 0):
            return True
        if (y <= radius and vy < 0) or (y >= height - radius and vy > 0):
            return True
        for dx, dy, gap, _ in robot.near:
            if gap <= 0:
                return dx * vx + dy * vy > 0
        return False

    def _is_blocked(self, start: tuple[float, float], end: tuple[float, float], radius: float) -> bool:
        """The space's own query of a thick line misses walls that its centre line does not come near."""
        wall = self.space.point_query_nearest(end, math.hypot(radius, math.dist(start, end)), WALLS)
        return bool(wall and (wall.distance < radius or wall.shape.segment_query(start, end, radius)))

    def play(self, networks: Sequence[Network]) -> Outcome:
        """What the first robot did, as far as the presets' fitness needs it."""
        rules, space, (robots, pucks) = self.task.rules, self.space, self._start(networks)
        tick, substeps, step, nearest = (
            rules.tick,
            range(self.substeps),
            rules.tick / self.substeps,
            space.point_query_nearest,
        )
        per_tick, per_move, per_light = rules.energy.per_tick, rules.energy.per_move, rules.energy.per_light
        reach, fatal, meets, slides = rules.reach**2, rules.on_stall == "out", rules.on_contact != "block", rules.slide
        shown, edible, hold, crowded = self.arena.lights.shown, self.arena.lights.edible, self.hold, len(self.discs) > 1
        goals, hazards, chargers, depots, checkpoints = (
            self.zones.get(role) for role in (Role.GOAL, Role.HAZARD, Role.CHARGER, Role.DEPOT, Role.CHECKPOINT)
        )
        avoids, looks_round = self.task.fitness.measure == "avoidance", fatal and self.walled
        sight = max(getattr(sensor, "range", 0) for sensor in self.task.robot.sensors)
        ends_when_eaten, first, wall = edible and self.lights and not meets, robots[0], None
        all_pucks, reached, met, played = list(pucks), False, False, 0
        while played < rules.max_ticks:
            if shown and played == shown[1]:
                self.lights = []
            for robot in robots:
                if not robot.active:
                    continue
                x, y, cos, sin, radius = robot.x, robot.y, robot.cos, robot.sin, robot.radius
                if len(self.discs) == 2:
                    other = robots[robot is first]
                    dx, dy = other.x - x, other.y - y
                    robot.near = [(dx, dy, math.hypot(dx, dy) - radius - other.radius, other)]
                elif crowded:
                    robot.near = [
                        (dx := other.x - x, dy := other.y - y, math.hypot(dx, dy) - radius - other.radius, other)
                        for other in robots + pucks
                        if other is not robot
                    ]
                if looks_round:
                    wall = nearest((x, y), radius + sight, WALLS)
                    robot.gap = wall.distance - radius if wall else math.inf
                readings = []
                for read, own_cos, own_sin, noise in robot.sensors:
                    reading = read(robot, cos * own_cos - sin * own_sin, sin * own_cos + cos * own_sin)
                    if noise:
                        reading *= 1 + noise * (2 * random() - 1)
                    readings.append(reading if reading < 1 else 1.0)
                out, (drive, speed, top_turn, noise, ramp) = robot.network(readings), robot.settings
                if played < hold:
                    advance = turn = 0.0
                elif drive == "wheels":
                    left, right = out
                    if noise:
                        left, right = (max(-1, min(each * (1 + noise * (2 * random() - 1)), 1)) for each in out)
                    advance, turn = (left + right) / 2, (right - left) / 2
                elif drive == "steering":
                    advance, turn = max(out[2], 0), max(out[0], 0) - max(out[1], 0)
                else:
                    advance = max(-1, min(robot.advance + out[0] * ramp, 1))
                    turn = max(-1, min(robot.turn + out[1] * ramp, 1))
                robot.advance, robot.turn, vx, vy = advance, turn, advance * speed * cos, advance * speed * sin
                if fatal and self._stalls(robot, vx, vy, wall):
                    robot.active, robot.body.mass, robot.body.angular_velocity = False, 1e9, 0
                    continue
                if not slides and self._is_blocked((x, y), (x + vx * tick, y + vy * tick), radius):
                    vx = vy = 0.0
                if avoids and advance > 0:
                    robot.avoided += advance * (1 - math.sqrt(abs(turn))) * (1 - max(readings))
                robot.body.force, robot.body.angular_velocity = (vx / step, vy / step), turn * top_turn
                robot.energy -= per_tick + per_move * (abs(advance) * speed + abs(turn) * top_turn) * tick
                robot.ticks += 1
            for substep in substeps:
                for robot in robots if substep else ():
                    force, angle = robot.active * robot.advance * robot.settings[1] / step, robot.body.angle
                    robot.body.force = force * math.cos(angle), force * math.sin(angle)
                    robot.body.angular_velocity = robot.active * robot.turn * robot.settings[2]
                space.step(step)
            played += 1
            for puck in list(pucks) if pucks else ():
                (x, y), (vx, vy) = puck.body.position, puck.body.velocity
                puck.x, puck.y = x + vx * step, y + vy * step
                if depots and lies_in(depots[0], puck):
                    pucks.remove(puck)
                    space.remove(puck.shape)
            going = False
            for robot in robots:
                if not robot.active:
                    continue
                (x, y), (vx, vy), angle = robot.body.position, robot.body.velocity, robot.body.angle
                robot.x, robot.y = x, y = x + vx * step, y + vy * step
                robot.cos, robot.sin = math.cos(angle), math.sin(angle)
                for light in self.lights if edible else ():
                    if (light[0] - x) ** 2 + (light[1] - y) ** 2 <= reach:
                        self.lights.remove(light)
                        robot.lights, robot.energy = robot.lights + 1, robot.energy + per_light
                        break
                if chargers and lies_in(chargers[0], robot):
                    robot.energy = rules.energy.start
                elif chargers and robot.advance > 0:
                    robot.roamed += math.hypot(vx, vy)
                if checkpoints and lies_in(checkpoints[robot.passed], robot):
                    robot.passed += 1
                    reached = robot.passed == len(checkpoints)
                elif goals:
                    reached = lies_in(goals[0], robot)
                robot.active = robot.energy > 0 and not reached and not (hazards and lies_in(hazards[0], robot))
                going = going or robot.active
            met = meets and math.hypot(first.x - robots[1].x, first.y - robots[1].y) <= first.radius + robots[1].radius
            if met or not going or (ends_when_eaten and not self.lights) or (depots and not pucks):
                break
        self.ticks += played
        lead = (first.energy - robots[-1].energy) * met if meets else first.lights - robots[-1].lights
        outcome = {
            "lights": first.lights,
            "ticks": first.ticks,
            "energy": first.energy,
            "result": (lead > 0) - (lead < 0),
        }
        outcome |= {"success": reached, "goal_reached": reached, "pursuit": met * (1 - played / rules.max_ticks)}
        outcome["avoidance"] = first.avoided / rules.max_ticks
        outcome["roaming"] = first.roamed / first.settings[1] / rules.max_ticks
        if goals:
            outcome["goal_distance"] = math.dist(goals[0][:2], (first.x, first.y))
        if checkpoints:
            outcome["lap_progress"] = first.passed / len(checkpoints)
        if depots:
            centre = depots[0][:2]
            left = [math.dist(centre, (puck.x, puck.y)) * (puck in pucks) for puck in all_pucks]
            progress = [
                max(1 - end / math.dist(centre, start[:2]), -1) for end, start in zip(left, self.pucks, strict=True)
            ]
            outcome |= {"delivered": 1 - len(pucks) / len(left), "puck_progress": sum(progress) / len(left)}
        return outcome


def lies_in(zone: tuple[float, ...], disc: Disc) -> bool:
    x, y, half_width, half_height, squared = zone
    dx, dy = disc.x - x, disc.y - y
    return -half_width <= dx <= half_width and -half_height <= dy <= half_height and dx * dx + dy * dy <= squared


class PlainRoom(Room):
    """The paper's robot alone in an empty room, with its numbers written into the loop."""

    def play(self, networks: Sequence[Network]) -> Outcome:
        lights, ((x, y, heading),) = list(self.first_lights), self.starts
        body: Any = self.discs[0].body
        step, activate = self.space.step, networks[0]
        body.position, body.velocity, body.angle = (x, y), (0, 0), heading
        turn_cos, turn_sin, energy = math.cos(math.radians(40)), math.sin(math.radians(40)), 20.0
        while energy > 0 and lights:
            cos, sin = math.cos(heading), math.sin(heading)
            readings = []
            for side in (turn_sin, -turn_sin):
                facing_x, facing_y, total = cos * turn_cos - sin * side, sin * turn_cos + cos * side, 0.0
                eye_x, eye_y = x + 0.2 * facing_x, y + 0.2 * facing_y
                for light_x, light_y in lights:
                    dx, dy = light_x - eye_x, light_y - eye_y
                    if dx * facing_x + dy * facing_y > 0:
                        squared = dx * dx + dy * dy
                        total += 1 / squared if squared > 1 else 1.0
                readings.append(min(1.0, total * (0.285 + 0.03 * random())))
            readings.append(0.0 if 0 < x + 0.7 * cos < 7 and 0 < y + 0.7 * sin < 7 else 1.0)
            left, right = activate(readings)
            vx, vy, spin = (left + right) / 2 * cos, (left + right) / 2 * sin, (right - left) / 2
            if not (0.2 < x < 6.8 and 0.2 < y < 6.8):
                break
            body.force, body.angular_velocity = (vx * 10, vy * 10), spin
            step(0.1)
            self.ticks += 1
            # Nothing has been touched, so the velocity and heading are known without asking pymunk.
            x, y = body.position
            x, y, heading, energy = x + vx * 0.1, y + vy * 0.1, heading + spin * 0.1, energy - 0.3
            for light_x, light_y in lights:
                if (light_x - x) * (light_x - x) + (light_y - y) * (light_y - y) <= 0.09:
                    lights.remove((light_x, light_y))
                    energy += 10
                    break
        return {"lights": len(self.first_lights) - len(lights)}


def room_of(task: Task, trial: int) -> Room:
    return (PlainRoom if is_plain(task) else Room)(task, trial)


def is_plain(task: Task) -> bool:
    plain: Any = _PAPER.task
    return (task.problem, task.robot, task.rules, task.arena.walls) == ("solo", plain.robot, plain.rules, ())
