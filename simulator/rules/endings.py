"""When a robot stops, when a bout ends, and who wins."""

from ...agents.state import Status
from ...neat.jit.compile import hot
from ...neat.jit.simd import Mask, Quad, any_of, filled, is_set, pick, quad, update
from ..compiled import CompiledScenario
from ..physics.bodies import deactivate
from ..world import Lanes


@hot
def end_finished_bouts(scenario: CompiledScenario, lanes: Lanes) -> None:
    """Stop the robots that have no energy left, and end each bout that is over."""
    progress, rules, active = lanes.progress, scenario.rules, filled(0.0)
    for seat in range(len(lanes.seats)):
        robot = lanes.bodies[seat]
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        spent = is_set(robot.active) & (quad(robot.outcome.energy) <= 1e-9)
        deactivate(robot, spent, Status.SPENT)
        active += quad(robot.active)
    done = active == 0.0
    if scenario.sides == 1 or rules.on_contact == "block":
        done = done | (quad(progress.lights) == 0.0)
    if scenario.aim == "pucks" and rules.on_delivery == "remove":
        done = done | (quad(progress.undelivered) == 0.0)
    over = is_set(progress.running) & (done | (quad(progress.tick) >= float(rules.max_ticks)))
    if any_of(over):
        update(progress.timed_out, over & ~done, 1.0)
        end_bouts(scenario, lanes, over, _lead(scenario, lanes))


@hot
def _lead(scenario: CompiledScenario, lanes: Lanes) -> Quad:
    """How far the first side is ahead in a bout that no touch has decided."""
    rules, lead = scenario.rules, filled(0.0)
    if scenario.sides == 1 or rules.on_contact == "fight":
        return lead
    if rules.on_contact != "block":
        return filled(-1.0 if rules.on_contact == "catch" else 1.0)
    for seat in range(len(lanes.seats)):
        robot = lanes.bodies[seat]
        score = quad(robot.outcome.lights)
        if scenario.aim == "goal" or scenario.aim == "laps":
            score = quad(robot.finish) + quad(robot.checkpoints)
        lead = lead + score if seat < scenario.first_rival else lead - score
    return lead


@hot
def sign_of(value: Quad) -> Quad:
    return pick(value > 0.0, 1.0, pick(value < 0.0, -1.0, 0.0))


@hot
def end_bouts(scenario: CompiledScenario, lanes: Lanes, ending: Mask, lead: Quad) -> None:
    """The first side wins those in which it has a lead."""
    for seat in range(len(lanes.seats)):
        update(lanes.bodies[seat].outcome.result, ending, sign_of(lead if seat < scenario.first_rival else 0.0 - lead))
        update(lanes.bodies[seat].active, ending, 0.0)
    update(lanes.progress.running, ending, 0.0)
