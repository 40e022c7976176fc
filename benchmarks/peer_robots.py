"""The same robot tasks as a neat-python and pymunk user would write them, in a lean Python loop.

It reads its numbers from our presets, and gives pymunk the same settings as we do. It imports neat-python,
so the checkout's own `neat/` must not be on the path: run it as a script, not with `python -m`.
"""

import math
import random
import tempfile
import time
from pathlib import Path
from typing import Any

import neat
import pymunk

from neatarena import lab
from neatarena.neat import Genome
from neatarena.simulator import Bout
from neatarena.simulator.spaces import build_space

ONLY_WALLS = pymunk.ShapeFilter(mask=1)
EVERYTHING = pymunk.ShapeFilter()

CONFIG = """
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = {population}
reset_on_extinction = True
seed = {seed}
[DefaultGenome]
num_inputs = {inputs}
num_outputs = {outputs}
num_hidden = 0
feed_forward = {feed_forward}
initial_connection = full_direct
activation_default = {activation}
activation_options = {activation}
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.5
node_add_prob = 0.2
node_delete_prob = 0.2
enabled_default = True
enabled_mutate_rate = 0.01
{attributes}
[DefaultSpeciesSet]
compatibility_threshold = 3
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
"""
ATTRIBUTE = """{0}_init_mean = {1}
{0}_init_stdev = {2}
{0}_max_value = 30
{0}_min_value = -30
{0}_mutate_power = 0.5
{0}_mutate_rate = {3}
{0}_replace_rate = {4}
"""


def peer_config(config: lab.Config, seed: int) -> Any:
    inputs, outputs, recurrent = config.shape
    activation = "sigmoid" if config.problem == "xor" else "tanh"
    return stock_config(config.population, inputs, outputs, recurrent, activation, seed)


def stock_config(population: int, inputs: int, outputs: int, recurrent: bool, activation: str, seed: int) -> Any:
    """neat-python's stock rates, which are those of its XOR example."""
    rows = (("weight", 0, 1, 0.8, 0.1), ("bias", 0, 1, 0.7, 0.1), ("response", 1, 0, 0, 0))
    text = CONFIG.format(
        population=population,
        seed=seed,
        inputs=inputs,
        outputs=outputs,
        feed_forward=not recurrent,
        activation=activation,
        attributes="".join(ATTRIBUTE.format(*row) for row in rows),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(text)
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*kinds, str(path))


class Robot:
    __slots__ = ("active", "body", "cos", "energy", "lights", "network", "sin", "x", "y")

    def __init__(self, body: pymunk.Body, network: Any, energy: float) -> None:
        self.body, self.network, self.energy, self.lights, self.active = body, network, energy, 0, True
        self.x, self.y = body.position
        self.cos, self.sin = math.cos(body.angle), math.sin(body.angle)


class Arena:
    """One space, reused for every bout. Walls of an empty room are plain arithmetic, which beats a query."""

    def __init__(self, task: lab.Solo | lab.Contest) -> None:
        self.task, self.ticks, self.asking = task, 0, None
        self.space, self.discs, *_ = build_space(task, 2 if task.problem == "contest" else 1)
        for disc in self.discs:
            disc.filter = pymunk.ShapeFilter(categories=2)
        self.radius, self.size, self.walled = task.robot.radius, task.arena.size, bool(task.arena.walls)
        self.sensors = []
        for sensor in task.robot.sensors:
            numbers = dict(sensor)
            angle, edge = math.radians(numbers.get("angle", 0)), math.cos(math.radians(numbers.get("view", 0) / 2))
            reach = numbers.get("near") or numbers.get("range") or numbers["scale"]
            self.sensors.append(
                (sensor.kind, math.cos(angle), math.sin(angle), edge, reach, numbers.get("gain"), numbers.get("noise"))
            )

    def layout(self, trial: int) -> tuple[list[tuple[float, float]], list[tuple[float, float, float]]]:
        """Drawn by our own code, so that both play one task. Its time is not counted."""
        bout = Bout(self.task, ["manual"] * len(self.discs), trial)
        return bout.lights[["x", "y"]].tolist(), bout.robots[["x", "y", "heading"]].tolist()

    def readings(self, robot: Robot, rival: Robot | None, lights: list[tuple[float, float]]) -> list[float]:
        values, radius, walled = [], self.radius, self.walled
        for kind, turn_cos, turn_sin, edge, reach, gain, noise in self.sensors:
            cos, sin = robot.cos * turn_cos - robot.sin * turn_sin, robot.sin * turn_cos + robot.cos * turn_sin
            x, y = robot.x + radius * cos, robot.y + radius * sin
            if gain:
                total, near = 0.0, reach * reach
                for source_x, source_y in lights if kind == "light" else [(rival.x, rival.y)]:
                    dx, dy = source_x - x, source_y - y
                    ahead = dx * cos + dy * sin
                    if ahead > 0:
                        squared = dx * dx + dy * dy
                        if ahead * ahead > edge * edge * squared and not (
                            walled and self.space.segment_query_first((x, y), (source_x, source_y), 0, ONLY_WALLS)
                        ):
                            total += near / squared if squared > near else 1.0
                values.append(min(1.0, gain * total * (1 + noise * (2 * random.random() - 1))))
            elif kind == "energy_lead":
                values.append(max(-1.0, min(1.0, (robot.energy - rival.energy) / reach)))
            else:
                free = self.free_share(x, y, cos * reach, sin * reach, rival)
                values.append(1 - free if kind == "range" else float(free < 1))
        return values

    def free_share(self, x: float, y: float, dx: float, dy: float, rival: Robot | None) -> float:
        close = rival and math.hypot(rival.x - x, rival.y - y) < math.hypot(dx, dy) + self.radius
        if self.walled or close or not (0 < x + dx < self.size[0] and 0 < y + dy < self.size[1]):
            hits = self.space.segment_query((x, y), (x + dx, y + dy), 0, EVERYTHING if close else ONLY_WALLS)
            return min((hit.alpha for hit in hits if not close or hit.shape.body is not self.asking), default=1.0)
        return 1.0

    def stalls(self, robot: Robot, rival: Robot | None, vx: float, vy: float) -> bool:
        x, y, radius, (width, height) = robot.x, robot.y, self.radius, self.size
        if (x <= radius and vx < 0) or (x >= width - radius and vx > 0):
            return True
        if (y <= radius and vy < 0) or (y >= height - radius and vy > 0):
            return True
        if not rival:
            return False
        return math.hypot(rival.x - x, rival.y - y) <= 2 * radius and (rival.x - x) * vx + (rival.y - y) * vy > 0

    def play(self, networks: list[Any], layout: tuple[list[Any], list[Any]]) -> int:
        """The lights that the first network eats."""
        task, lights, robots = self.task, list(layout[0]), []
        step, speed, turn, wheels = task.rules.tick, task.robot.speed, task.robot.turn, task.robot.drive == "wheels"
        energy = task.rules.energy
        per_tick, per_move, per_light = energy.per_tick, energy.per_move, energy.per_light
        reach, fatal, fight = task.rules.reach**2, task.rules.on_stall == "out", task.rules.on_contact == "fight"
        for disc, network, (x, y, heading) in zip(self.discs, networks, layout[1], strict=True):
            disc.body.position, disc.body.velocity, disc.body.angle, disc.body.mass = (x, y), (0, 0), heading, 1
            robots.append(Robot(disc.body, network, task.rules.energy.start))
        pairs = list(zip(robots, robots[::-1] if len(robots) == 2 else [None], strict=True))
        for _ in range(task.rules.max_ticks):
            for robot, rival in pairs:
                if not robot.active:
                    continue
                self.asking = robot.body
                out = robot.network.activate(self.readings(robot, rival, lights))
                if wheels:
                    advance, spin = speed * (out[0] + out[1]) / 2, turn * (out[1] - out[0]) / 2
                else:
                    advance, spin = speed * max(out[2], 0), turn * (max(out[0], 0) - max(out[1], 0))
                vx, vy = advance * robot.cos, advance * robot.sin
                if fatal and self.stalls(robot, rival, vx, vy):
                    robot.active, robot.body.mass = False, 1e9
                else:
                    robot.body.force, robot.body.angular_velocity = (vx / step, vy / step), spin
                    robot.energy -= per_tick + per_move * (abs(advance) + abs(spin)) * step
            self.space.step(step)
            self.ticks += 1
            for robot in robots:
                if not robot.active:
                    continue
                (x, y), (vx, vy), angle = robot.body.position, robot.body.velocity, robot.body.angle
                robot.x, robot.y = x, y = x + vx * step, y + vy * step
                robot.cos, robot.sin = math.cos(angle), math.sin(angle)
                for light in lights:
                    if (light[0] - x) ** 2 + (light[1] - y) ** 2 <= reach:
                        lights.remove(light)
                        robot.lights, robot.energy = robot.lights + 1, robot.energy + per_light
                        break
                robot.active = robot.energy > 0
            first, last = robots[0], robots[-1]
            caught = fight and math.hypot(first.x - last.x, first.y - last.y) <= 2 * self.radius
            if caught or not (first.active or last.active) or not (lights or fight):
                break
        return robots[0].lights


def robot_task(config: lab.Config) -> lab.Solo | lab.Contest:
    task = config.task
    assert isinstance(task, lab.Solo | lab.Contest)
    return task


def is_plain(task: lab.Solo | lab.Contest) -> bool:
    plain = robot_task(lab.load_config("paper-light-seeking"))
    return (task.problem, task.robot, task.rules, task.arena.walls) == ("solo", plain.robot, plain.rules, ())


class PlainArena(Arena):
    """The paper's robot alone in an empty room, with its numbers written into the loop."""

    def play(self, networks: list[Any], layout: tuple[list[Any], list[Any]]) -> int:
        lights, ((x, y, heading),) = list(layout[0]), layout[1]
        body, step, activate, draw = self.discs[0].body, self.space.step, networks[0].activate, random.random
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
                readings.append(min(1.0, total * (0.285 + 0.03 * draw())))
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
        return len(layout[0]) - len(lights)


def copy_genes(ours: Genome, theirs: Any, settings: Any) -> None:
    inputs = ours.shape.inputs
    keys = {slot: -1 - slot for slot in range(inputs)} | {node.id: node.id - inputs for node in ours.nodes}
    theirs.nodes = {keys[node.id]: theirs.create_node(settings, keys[node.id]) for node in ours.nodes}
    theirs.connections = {}
    for link in ours.links:
        gene = theirs.create_connection(settings, keys[link.source], keys[link.target], 10_000 + link.innovation)
        theirs.connections[gene.key] = gene


def ticks_per_second(config: lab.Config, seconds: float, seed: int = 1, ancestor: Genome | None = None) -> float:
    """Evolve with neat-python, breeding included, for whole generations until the time is up."""
    plain = is_plain(robot_task(config))
    if plain and not ancestor:
        # The task needs no memory, and neat-python runs feed-forward networks faster.
        config = config.model_copy(update={"network": config.network.model_copy(update={"recurrent": False})})
    settings, arena = peer_config(config, seed), (PlainArena if plain else Arena)(robot_task(config))
    build = (neat.nn.RecurrentNetwork if config.network.recurrent else neat.nn.FeedForwardNetwork).create
    populations = [neat.Population(settings) for _ in arena.discs]
    for genome in populations[0].population.values() if ancestor else ():
        copy_genes(ancestor, genome, settings.genome_config)
    champions = [next(iter(population.population.values())) for population in populations]
    began, drawing = time.perf_counter(), 0.0
    while time.perf_counter() - began < seconds:
        paused = time.perf_counter()
        layouts = [arena.layout(random.getrandbits(40)) for _ in range(config.fitness.trials)]
        drawing += time.perf_counter() - paused
        for side, population in enumerate(populations):

            def score(genomes: list[Any], _: Any, side: int = side, layouts: list[Any] = layouts) -> None:
                rivals = [build(champions[1 - side], settings)] if len(populations) == 2 else []
                for _key, genome in genomes:
                    networks, genome.fitness = [build(genome, settings), *rivals], 0
                    for layout in layouts:
                        for network in networks if config.network.recurrent else ():
                            network.reset()
                        genome.fitness += arena.play(networks, layout)
                champions[side] = max((genome for _key, genome in genomes), key=lambda genome: genome.fitness)

            population.run(score, 1)
    return arena.ticks / (time.perf_counter() - began - drawing)
