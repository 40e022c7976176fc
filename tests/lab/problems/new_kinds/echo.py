import numpy as np

from neatarena.lab.problems.base import Problem


class Echo(Problem):
    problem: str = "echo"
    gain: float = 0.5
    """The wanted output is the input times this."""
    channels: int = 1

    @property
    def input_names(self):
        return tuple(f"x{channel}" for channel in range(self.channels))

    @property
    def output_names(self):
        return ("y",)

    def score(self, genomes, activity):
        x = np.linspace(0, 1, 5)[:, None]
        errors = genomes.predict(x.repeat(self.channels, axis=1), activity) - self.gain * x
        return 1 / (1 + np.square(errors).sum(axis=(1, 2)))
