"""Settings models that have other keys for each kind of problem."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from ...neat import plugins
from ...neat.sections import Section


class ByProblem(Section):
    """A model with a subclass, or variant, for each kind of problem.

    Making or validating one gives the variant that its key `problem` names, so `Problem(problem="xor")` is an `Xor`.
    """

    problem: str = "solo"
    """The kind of problem, which decides what other keys there are. In `solo`, one robot or team is alone in its arena.
    In `contest`, two populations evolve, and their robots play against each other. `xor` has no robot: the network
    must compute exclusive or from two inputs. `poles` balances two poles on a cart. `gym` is a Gymnasium environment,
    which `env` names. This can also be the name of a problem of your own, which you write as a plug-in."""

    @classmethod
    def variants(cls) -> Mapping[str, type[Self]]:
        """The subclass for each kind of problem, by name."""
        raise NotImplementedError

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        """A model with the keys of every variant, for the manual, for editors, and for naming a misplaced key."""
        raise NotImplementedError

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The data for a variant, with the defaults added that differ from one kind of problem to another."""
        raise NotImplementedError

    @classmethod
    def _variant_for(cls, data: dict[str, Any]) -> type[Self]:
        name, variants = data.get("problem", cls.model_fields["problem"].default), cls.variants()
        if not isinstance(name, str) or name not in variants:
            raise plugins.missing("problem", str(name), list(variants), key="problem")
        return variants[name]

    def __new__(cls, /, **data: Any) -> Self:
        variant = cls._variant_for(data)
        return super().__new__(cls if issubclass(cls, variant) else variant)

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_variant(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        if not isinstance(data, dict):
            return validate(data)
        variant = cls._variant_for(data)
        if not issubclass(cls, variant):
            return variant.model_validate(data)
        misplaced = [key for key in data if key not in cls.model_fields and key in cls.with_all_keys().model_fields]
        if misplaced:
            raise ValueError(f"{misplaced[0]}: does not apply to the problem {cls.model_fields['problem'].default}")
        return validate(cls.with_defaults(data))


def fields_of(models: Iterable[type[BaseModel]]) -> dict[str, Any]:
    """The fields of all the models, in the form that pydantic's `create_model` takes."""
    return {key: (field.annotation, field) for model in models for key, field in model.model_fields.items()}


def choice(model: type[BaseModel], key: str, options: Callable[[], Iterable[str]]) -> Any:
    """A model's field of text, whose schema lists the options of that moment, in the form that `create_model` takes."""
    field = model.model_fields[key]

    def list_options(schema: dict[str, Any]) -> None:
        schema["enum"] = list(dict.fromkeys(options()))

    return str, Field(field.default, description=field.description, json_schema_extra=list_options)
