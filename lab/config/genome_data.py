"""A genome as champion files and configs hold it."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from ...neat import Genome, Link, Node
from ...neat.genetics.activations import Activation
from ...neat.genetics.arrays import MAX_NODES
from ...neat.sections import Section


class NodeData(Section):
    id: int
    bias: float
    activation: Activation


class LinkData(Section):
    source: int
    target: int
    weight: float
    enabled: bool = True
    innovation: int = 0


class GenomeData(Section):
    inputs: int
    outputs: int
    recurrent: bool
    nodes: Annotated[tuple[NodeData, ...], Field(max_length=MAX_NODES, fail_fast=True)]
    links: Annotated[tuple[LinkData, ...], Field(fail_fast=True)]

    @classmethod
    def of(cls, genome: Genome) -> Self:
        nodes, links = ([gene._asdict() for gene in genes] for genes in (genome.nodes, genome.links))
        return cls.model_validate(genome.shape._asdict() | {"nodes": nodes, "links": links})

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        _ = self.built
        return self

    @cached_property
    def built(self) -> Genome:
        nodes, links = [Node(**vars(node)) for node in self.nodes], [Link(**vars(link)) for link in self.links]
        return Genome.build(self.inputs, self.outputs, nodes, links, self.recurrent)
