"""A brain with one of its sensors stuck."""

from neatarena import neat


def with_fixed_input(genome: neat.Genome, source: int, reading: float) -> neat.Genome:
    weights = {link.target: link.weight for link in genome.links if link.source == source and link.enabled}
    nodes = [node._replace(bias=node.bias + reading * weights.get(node.id, 0)) for node in genome.nodes]
    links = [link for link in genome.links if link.source != source]
    return neat.Genome.build(*genome.shape[:2], nodes, links, genome.shape.recurrent)
