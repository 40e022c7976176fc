"""A user who works the window through real pygame events, and small runs to show them."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from functools import partial

import pygame
import pytest

from neatarena import lab
from neatarena.lab.champions.file import Origin
from neatarena.lab.champions.score import tested_champion
from neatarena.neat import Genome, Link, Node
from neatarena.viewer.graphics.canvas import Canvas
from neatarena.viewer.model.run_monitor import MatchOptions
from neatarena.viewer.model.sources import open_replay
from neatarena.viewer.window.app import App

os.environ["SDL_VIDEODRIVER"] = "dummy"

FRAME = 1 / 60
TIMEOUT = 120
"""Seconds. The first test of a fresh checkout waits for the engine to compile."""

SOLO = """
problem: solo
arena: open
population: 30
fitness: {measure: survival, trials: 2}
network: {hidden_activations: [tanh], output_activation: tanh}
mutation: {add_node: 0.3, add_link: 0.3}
pruning: {strategy: threshold, warmup: 2, period: 2}
champion: {validation_trials: 4, final_trials: 8, test_trials: 40}
"""
CONTEST = SOLO.replace("solo", "contest").replace("survival", "wins")
_KEYS = {"←": "left", "→": "right", "↑": "up", "↓": "down", "Esc": "escape", "Enter": "return", "?": "/", "+": "="}


class User:
    def __init__(self, app):
        self.app = app
        self.frames()
        pygame.event.clear()

    screen = property(lambda self: self.app.screen)
    session = property(lambda self: self.screen.session)
    playhead = property(lambda self: self.session.playhead)
    playback = property(lambda self: self.session.playback)
    spec = property(lambda self: self.session.spec)
    painter = property(lambda self: self.screen.painter)
    draft = property(lambda self: self.screen.editing.draft)
    notice = property(lambda self: self.app.jobs.notice.text)

    @property
    def recording(self):
        return self.playback.frozen().recording

    @property
    def pixels(self):
        return pygame.surfarray.array3d(self.app.display.window.get_surface())

    def frames(self, count=1, seconds=FRAME):
        for _ in range(count):
            self.app.frame(seconds)

    def wait_until(self, condition, seconds=FRAME):
        began = time.monotonic()
        while not condition():
            waited = time.monotonic() - began
            assert waited < TIMEOUT, "the window never got there"
            time.sleep(min(0.005 + waited / 20, 0.05))  # a long wait leaves the cores to the work
            self.frames(seconds=seconds)
        return self

    def settle(self):
        """Let background work finish, with the clock of the bout stopped."""
        self.wait_until(lambda: not (self.app.jobs.busy() or self._simulating), seconds=0).frames(seconds=0)
        return self

    @property
    def _simulating(self):
        playbacks = self.session.playbacks if hasattr(self.screen, "session") else ()
        return any(not playback.complete and not playback.is_steered for playback in playbacks)

    def wait_for_playback(self):
        return self.wait_until(lambda: hasattr(self.screen, "session") and self.session.playbacks).settle()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.frames(seconds=0)

    def hold(self, key, kind=pygame.KEYDOWN):
        control, name = key.startswith("Ctrl+"), key.removeprefix("Ctrl+")
        typed = name.lower() if len(name) == 1 and name.isascii() and not control else ""
        code = pygame.key.key_code(_KEYS.get(name, name.lower()))
        self.post(kind, key=code, mod=pygame.KMOD_LCTRL * control, unicode=typed)

    def let_go(self, key):
        self.hold(key, pygame.KEYUP)

    def press(self, *keys):
        for key in keys:
            self.hold(key)
            self.let_go(key)
            self.settle()

    def hit_area(self, name, across=0.5, down=0.5):
        rect = self.app.controls.hit_areas[name].rect
        return rect.left + across * rect.width, rect.top + down * rect.height

    def place(self, x, y):
        """Where a point of the arena is on the canvas."""
        return (self.screen.world.viewport if hasattr(self.screen, "world") else self.painter.viewports[0]).point(x, y)

    def _position(self, point):
        point = self.hit_area(point) if isinstance(point, str) else point
        return tuple(round(each * self.app.canvas.scale) for each in point)

    def hover(self, point):
        self.post(pygame.MOUSEMOTION, pos=self._position(point), rel=(0, 0), buttons=(0, 0, 0))

    def drag(self, start, *onward, button=1):
        self.hover(start)
        self.post(pygame.MOUSEBUTTONDOWN, pos=self._position(start), button=button)
        for point in onward:
            self.hover(point)
        self.post(pygame.MOUSEBUTTONUP, pos=(0, 0), button=button)
        self.settle()

    def click(self, *points):
        for point in points:
            self.drag(point)

    def type(self, field, text):
        self.click(field)
        for letter in text:
            self.post(pygame.KEYDOWN, key=0, mod=0, unicode=letter)
        self.press("Enter")

    def scroll(self, point, notches):
        self.hover(point)
        self.post(pygame.MOUSEWHEEL, x=0, y=notches)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.settle()


class RealUser(User):
    """Works the mouse and the keyboard through xdotool."""

    def __init__(self, app):
        super().__init__(app)
        self._xdotool("windowfocus", "--sync", self._xdotool("search", "--sync", "--onlyvisible", "--pid", os.getpid()))

    def _xdotool(self, *words):
        said = subprocess.check_output(["xdotool", *map(str, words)], text=True, timeout=20)
        time.sleep(0.02)
        self.frames(2, seconds=0)
        return said.strip()

    def post(self, kind, **fields):
        if kind == pygame.MOUSEMOTION:
            self._xdotool("mousemove", *map(sum, zip(fields["pos"], self.app.display.window.position, strict=True)))
        elif kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._xdotool("mousedown" if kind == pygame.MOUSEBUTTONDOWN else "mouseup", fields["button"])
        elif kind == pygame.KEYDOWN:
            key = fields["unicode"] or pygame.key.name(fields["key"]).replace("return", "Return")
            self._xdotool("key", f"ctrl+{key}" if fields["mod"] else key)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def window():
    """Call it for a user in front of an empty window."""
    with ExitStack() as apps:
        yield lambda size=(1280, 800): User(apps.enter_context(App(size, workers=1)))


@pytest.fixture
def replaying(window):
    """Call it for a user who has run `neatarena replay`, with the bout at its start."""

    def replay(source, size=(1280, 800), beside=None, **options):
        user = window(size)
        user.app.open(partial(open_replay, source, MatchOptions(**options), 0, beside))
        return user.settle()

    return replay


@pytest.fixture
def desktop():
    """The environment for a new X server."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    options = ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        server.terminate()


@pytest.fixture
def real_user(desktop, monkeypatch):
    """A user in front of a window on a real X server, from which every event comes."""
    with monkeypatch.context() as patch:
        for name in ("DISPLAY", "SDL_VIDEODRIVER"):
            patch.setenv(name, desktop[name])
        pygame.display.quit()
        try:
            with App((1280, 800), workers=1) as app:
                yield RealUser(app)
        finally:
            pygame.display.quit()  # Xlib would end this process when its server goes


@pytest.fixture(scope="session")
def configs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("configs")
    (folder / "solo.yaml").write_text(SOLO)
    (folder / "contest.yaml").write_text(CONTEST)
    return folder


@pytest.fixture(scope="session")
def seeker(configs):
    """A champion file with fixed weights, so that no test depends on what evolution finds."""
    nodes = [Node(3, 0.3, "tanh"), Node(4, 0.3, "tanh"), Node(5, 0.0, "tanh")]
    links = [(0, 3, -3), (1, 3, 6), (0, 4, 6), (1, 4, -3), (2, 5, 3), (5, 3, -6), (5, 4, 3)]
    genome = Genome.build(3, 2, nodes, [Link(*link, True, number) for number, link in enumerate(links)])
    task = lab.load_config(configs / "solo.yaml").task
    tested_champion(genome, task, task.scorer(1), Origin(), 4, 50).save(configs / "seeker.json")
    return configs / "seeker.json"


@pytest.fixture(scope="session")
def _runs(configs):
    lab.evolve(configs / "solo.yaml", seed=1, generations=12, workers=1, out=configs / "solo-run")
    lab.evolve(configs / "contest.yaml", seed=1, generations=5, workers=1, out=configs / "contest-run")
    lab.evolve("xor", ["stop_when_solved=false"], seed=1, generations=6, workers=1, out=configs / "xor-run")
    return configs


@pytest.fixture
def run(_runs, tmp_path):
    """Call it with solo, contest or xor for a copy of a finished run."""
    return lambda kind: shutil.copytree(_runs / f"{kind}-run", tmp_path / kind)


@pytest.fixture
def words(monkeypatch):
    """Call it with a user for the text of the next frame. Text in a layer that need not be redrawn is left out."""
    drawn, text = [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda self, *a, **options: drawn.append(a[0]) or text(self, *a, **options))

    def read(user):
        drawn.clear()
        user.frames(seconds=0)
        return " ".join(drawn)

    return read
