"""Settings models that have other keys for each kind of problem."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self, cast

from pydantic import BaseModel, Field, create_model, model_validator

from ...neat.sections import Section
from ..errors import suggestion


class ByProblem(Section):
    """Making or validating one gives the subclass for the kind of problem that its key `problem` names."""

    problem: str = "solo"
    """The kind of problem: `xor` is a table of examples, `solo` is one robot, and `contest` is two rival robots."""

    @classmethod
    def variants(cls) -> dict[str, type[Self]]:
        """The subclass for each kind of problem, by name."""
        raise NotImplementedError

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        """A model with the keys of every variant, for the manual, for editors, and for naming a misplaced key."""
        raise NotImplementedError

    @classmethod
    def _variant_for(cls, data: dict[str, Any]) -> type[Self]:
        name, variants = data.get("problem", cls.model_fields["problem"].default), cls.variants()
        if not isinstance(name, str) or name not in variants:
            raise ValueError(f"problem: {name!r:.40} is not a choice; {suggestion(str(name), variants)}")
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
        return validate(data)


def joined(name: str, base: type[Section], models: Iterable[type[BaseModel]], problems: list[str]) -> Any:
    """A subclass of `base` that also has the keys of `models`, and whose `problem` is one of `problems`."""
    fields = {key: (field.annotation, field) for model in models for key, field in model.model_fields.items()}
    described = ByProblem.model_fields["problem"]
    default = described.default if described.default in problems else problems[0]
    choice = cast(Any, Literal)[*problems], Field(default, description=described.description)
    return create_model(name, __base__=base, **cast(Any, fields | {"problem": choice}))
