"""Keeps the module paths of release 0.1.0 importable."""

import sys
from importlib import import_module
from types import ModuleType


def alias_modules(package: str, **moved: tuple[str, dict[str, str]]) -> None:
    """Register each old module as a lazy view of its new one, with any names that changed."""
    for old, (new, renamed) in moved.items():
        sys.modules[f"{package}.{old}"] = alias = _alias(f"{package}.{new}", renamed)
        setattr(sys.modules[package], old, alias)


def _alias(target: str, renamed: dict[str, str]) -> ModuleType:
    class Alias(ModuleType):
        def __getattr__(self, name: str) -> object:
            if name.startswith("__"):
                raise AttributeError(name)
            return getattr(import_module(target), renamed.get(name, name))

        def __setattr__(self, name: str, value: object) -> None:
            setattr(import_module(target), renamed.get(name, name), value)

    return Alias(target)
