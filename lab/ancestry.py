"""Starting a run from a saved brain."""

import itertools

from ..neat import Genome
from .config import Config
from .errors import InputError
from .genome_data import GenomeData
from .loading import load_config
from .matchups import ChampionLike, load_champion


def descended_from(config: Config, source: ChampionLike) -> Config:
    """Put a champion's genome into a config, which then repeats the run with no other file."""
    champion = load_champion(source)
    for kind, own, wanted in (
        ("sensor", champion.task.input_names, config.input_names),
        ("output", champion.task.output_names, config.output_names),
    ):
        for number, (has, needs) in enumerate(itertools.zip_longest(own, wanted, fillvalue="nothing"), 1):
            if has != needs:
                raise InputError(
                    f"the champion does not fit this task: its {kind} {number} is {has}, where the task has {needs} "
                    f"(the champion has {', '.join(own)})"
                )
    genome = champion.genome
    inputs, outputs, recurrent = genome.shape
    # With links from inputs alone, recurrence changes nothing. Otherwise the brain must keep its own timing.
    if all(link.source < inputs for link in genome.links if link.enabled):
        recurrent = config.network.recurrent
    ancestor = GenomeData.of(Genome.build(inputs, outputs, genome.nodes, genome.links, recurrent))
    return load_config(config, {"network.recurrent": recurrent, "ancestor": ancestor.model_dump(mode="json")})
