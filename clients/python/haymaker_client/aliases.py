"""Keeps the module paths of release 0.1.0 importable."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType


def alias_modules(package: str, **moved: tuple[str, dict[str, str]]) -> None:
    """Register each old module as a lazy view of its new one, with any names that changed."""
    for old, (new, renamed) in moved.items():
        alias = sys.modules[f"{package}.{old}"] = ModuleType(f"{package}.{old}")
        vars(alias)["__getattr__"] = partial(_look_up, f"{package}.{new}", renamed)
        setattr(sys.modules[package], old, alias)


def _look_up(module: str, renamed: dict[str, str], name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(import_module(module), renamed.get(name, name))
