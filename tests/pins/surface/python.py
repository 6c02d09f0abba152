"""Describes the Python names that programs and rule sets were told they could import."""

import ast
import inspect
import pkgutil
import re
from contextlib import suppress
from enum import Enum
from importlib import import_module

FOR_RULE_SET_AUTHORS = [
    "haymaker.rules:RULESETS",
    "haymaker.bots.policies:TACTICS",
    "haymaker.odds.studies:STUDIES",
    "haymaker.odds.studies:Study",
    "haymaker.odds.study:Study",
    # Tactics are handed one of these.
    "haymaker.bots.menu:Menu",
]
_PROTOCOL_METHODS = ("__call__", "__getitem__", "__iter__")


def public_names():
    """Return the client's exports, all that the kernel defines, and what the guides name."""
    kernel = import_module("haymaker.kernel")
    modules = [each.name for each in pkgutil.walk_packages(kernel.__path__, "haymaker.kernel.")]
    names = [f"haymaker_client:{name}" for name in import_module("haymaker_client").__all__]
    names += [f"{module}:{name}" for module in modules for name in _defined_in(module)]
    return [*names, *FOR_RULE_SET_AUTHORS]


def _defined_in(name):
    module = import_module(name)
    found = set(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case ast.ClassDef(name=defined) | ast.FunctionDef(name=defined):
                found.add(defined)
            case ast.Assign(targets=[ast.Name(id=defined)]):
                found.add(defined)
            case ast.AnnAssign(target=ast.Name(id=defined)):
                found.add(defined)
    return [each for each in found if not each.startswith("_")]


def facts(names):
    for name in names:
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
        subject = f"python {name}"
        yield subject
        if inspect.isclass(value) and value.__module__.startswith("haymaker"):
            yield from _of_class(subject, value)
        elif inspect.isfunction(inspect.unwrap(value)):
            yield from _of_callable(subject, value)


def _of_class(subject, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("haymaker")]
    for member in set().union(*map(_members, ours)):
        if member.startswith("_") and member not in _PROTOCOL_METHODS:
            continue
        yield f"{subject}.{member}"
        value = getattr(cls, member, None)
        if inspect.isfunction(value) or inspect.ismethod(value):
            yield from _of_callable(f"{subject}.{member}", value)
        elif isinstance(value, Enum):
            yield f"{subject}.{member} is {value.value!r}"
    for method in getattr(cls, "__abstractmethods__", ()):
        yield f"{subject} requires a subclass to define {method}"
    for base in ours[1:]:
        if not base.__name__.startswith("_") and issubclass(cls, Exception):
            yield f"{subject} is caught as {base.__name__}"
    if not issubclass(cls, Enum):
        with suppress(ValueError):  # A plain exception has no signature.
            yield from _of_callable(subject, cls)


def _members(cls):
    found = {*vars(cls), *inspect.get_annotations(cls)}
    with suppress(KeyError, OSError, TypeError):  # Not every class has a written `__init__`.
        found.update(re.findall(r"\bself\.(\w+)", inspect.getsource(vars(cls)["__init__"])))
    return found


def _of_callable(subject, value):
    if inspect.iscoroutinefunction(value):
        yield f"{subject} is awaited"
    for place, each in enumerate(inspect.signature(value).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{subject} takes {each.kind.description} arguments"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            name = "an argument" if each.kind is each.POSITIONAL_ONLY else each.name
            yield f"{subject} takes {name} at {place}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{subject} takes {each.name} by name"
        if each.default is each.empty:
            yield f"{subject} requires {place if each.kind is each.POSITIONAL_ONLY else each.name}"
