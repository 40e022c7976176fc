"""What the motors give in a tick, and what that costs."""

from ...agents.body import motion_with_errors
from ...agents.readings import noise_factors
from ...agents.state import Parts
from ...neat.jit.compile import hot
from ...neat.jit.simd import Mask, add, filled, greater, is_set, pick, quad, root, store
from ..compiled import CompiledScenario
from ..world import Lanes

_IDLE = 0.1
"""A robot whose motors both give less than this share is idle."""


@hot
def engage_motors(lanes: Lanes, parts: Parts | None, seat: int, held: Mask) -> None:
    robot, body = lanes.bodies[seat], lanes.seats[seat].body
    push, spin = quad(robot.advance), quad(robot.turn)
    if parts is not None:
        if body.motor_noise:
            first = noise_factors(robot, body.motor_noise, is_set(robot.active))
            second = noise_factors(robot, body.motor_noise, is_set(robot.active))
            push, spin = motion_with_errors(body, push, spin, first, second)
        push, spin = pick(held, 0.0, push), pick(held, 0.0, spin)
    store(robot.push, push)
    store(robot.spin, spin)


@hot
def spend_energy(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None) -> None:
    """Count one tick, take its energy from each robot, and measure how the robot drives in it."""
    add(lanes.progress.tick, is_set(lanes.progress.running), 1.0)
    energy, seconds = scenario.rules.energy, scenario.rules.tick
    for seat in range(len(lanes.seats)):
        robot, body = lanes.bodies[seat], lanes.seats[seat].body
        outcome, active = robot.outcome, is_set(robot.active)
        advance, turn = abs(quad(robot.push)), abs(quad(robot.spin))
        cost = energy.per_tick + energy.per_move * (advance * body.speed * seconds + turn * body.turn * seconds)
        add(outcome.energy, active, 0.0 - cost)
        store(robot.has_eaten, filled(0.0))
        add(outcome.ticks, active, 1.0)
        add(outcome.idle, active & (greater(advance, turn) < _IDLE), 1.0)
        add(outcome.spinning, active & (turn > greater(advance, _IDLE)), 1.0)
        if parts is not None:
            add(
                robot.avoided,
                active,
                greater(quad(robot.push), 0.0) * (1.0 - root(turn)) * (1.0 - quad(robot.strongest)),
            )
