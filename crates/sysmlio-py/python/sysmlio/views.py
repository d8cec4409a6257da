"""A class for each metaclass, for `isinstance`, `match` and type annotations.

The classes are made when the module is imported, and are never instantiated. views.pyi declares their properties.
"""

from ._native import Element, ancestors


class _View(type):
    """Every element is a plain `Element`, whose metaclass decides which views it is an instance of."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Element) and instance.is_a(cls.__name__)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return isinstance(subclass, _View) and cls.__name__ in _ANCESTORS.get(subclass.__name__, ())

    def __call__(cls, *_args: object, **_keywords: object) -> None:
        raise TypeError(f"elements are made by their model: use model.create({cls.__name__!r})")


_ANCESTORS: dict[str, list[str]] = ancestors()
__all__ = list(_ANCESTORS)
for _name in _ANCESTORS:
    if _name != "Element":
        globals()[_name] = _View(_name, (), {"__module__": __name__})
