"""A genome as genome files, champion files and configs hold it."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from ..sections import Section
from .activations import Activation
from .arrays import MAX_NODES
from .genome import Genome, Link, Node


class NodeData(Section):
    id: int
    """The node's number. The inputs come first, counted from 0, then the outputs, then the hidden nodes."""
    bias: float
    """A number that is added to the weighted sum of the node's inputs."""
    activation: Activation
    """The function that turns that sum into the node's output."""


class LinkData(Section):
    source: int
    """The id of the node that the link comes from."""
    target: int
    """The id of the node that the link goes to."""
    weight: float
    """The number that the source's value is multiplied by."""
    enabled: bool = True
    """A disabled link stays in the genome, but has no effect on the network."""
    innovation: int = 0
    """The number by which NEAT recognises the same link in other genomes."""


class GenomeData(Section):
    inputs: int
    """How many inputs the network has."""
    outputs: int
    """How many outputs the network has."""
    recurrent: bool
    """Whether its links may form loops, which lets it remember earlier inputs."""
    nodes: Annotated[tuple[NodeData, ...], Field(max_length=MAX_NODES, fail_fast=True)]
    """Its output nodes and its hidden nodes."""
    links: Annotated[tuple[LinkData, ...], Field(fail_fast=True)]
    """The weighted connections between its nodes."""

    @classmethod
    def of(cls, genome: Genome) -> Self:
        return cls.model_validate(genome.as_dict())

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        _ = self.built
        return self

    @cached_property
    def built(self) -> Genome:
        nodes, links = [Node(**vars(node)) for node in self.nodes], [Link(**vars(link)) for link in self.links]
        return Genome.build(self.inputs, self.outputs, nodes, links, self.recurrent)
