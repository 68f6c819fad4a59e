"""Verbs and flags, exported names, config keys, and the inputs of the CI integrations."""

import argparse
import dataclasses
import inspect
import json
import typing
from functools import cached_property
from importlib import import_module
from pathlib import Path

import yaml

import holdsup.cli
from holdsup.cli.verbs import VERBS, parser_for

CHECKOUT = Path(holdsup.cli.__file__).parents[1]


def verbs():
    return {verb: _arguments(parser_for(verb)) for verb in VERBS}


def _arguments(parser):
    flags = {}
    positionals = {}
    required = []
    for action in parser._actions:
        form = {"values": action.nargs}
        if action.choices:
            form["choices"] = list(action.choices)
        if isinstance(action, argparse._AppendAction):
            form["repeats"] = True
        if not action.option_strings:
            positionals[str(len(positionals) + 1)] = form
        for flag in action.option_strings:
            flags[flag] = form
        if action.required and action.nargs not in ("*", argparse.REMAINDER):
            required.append(action)
    described = {"flags": flags, "positionals": positionals, "required": len(required)}
    if parser.get_default("command") is not None:
        described["takes_a_command"] = True
    return described


def exports(module_name):
    module = import_module(module_name)
    return {name: _export(getattr(module, name)) for name in module.__all__}


def _export(value):
    if typing.get_origin(value) is typing.Literal:
        return {"values": list(typing.get_args(value))}
    if inspect.isclass(value):
        return _class(value)
    if callable(value):
        return _parameters(value)
    return {"value": value}


def _class(kind):
    if issubclass(kind, Exception):
        return {"is_an_exception": True}
    attributes = list(getattr(kind, "_fields", ()))
    if dataclasses.is_dataclass(kind):
        attributes += [field.name for field in dataclasses.fields(kind)]
    methods = {}
    for name, member in inspect.getmembers(kind):
        if name.startswith("_") and name not in ("__enter__", "__exit__"):
            continue
        if isinstance(member, property | cached_property):
            attributes.append(name)
        elif inspect.isfunction(member) or inspect.ismethod(member):
            methods[name] = _parameters(member)
    public = sorted(name for name in attributes if not name.startswith("_"))
    return _parameters(kind) | {"attributes": public, "methods": methods}


def _parameters(function):
    """Which parameters can be named, which can be given by place, and which can be left out."""
    named = []
    places = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            named += _keys_of(parameter.annotation)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            places["*"] = "any"
        else:
            named.append(name)
            if parameter.kind is not parameter.KEYWORD_ONLY:
                places[str(len(places) + 1)] = name
            if parameter.default is parameter.empty:
                required.append(name)
    return {"named": named, "places": places, "required": required}


def _keys_of(annotation):
    """The keywords behind `**options: Unpack[SomeTypedDict]`."""
    if typing.get_origin(annotation) is not typing.Unpack:
        return []
    [table] = typing.get_args(annotation)
    return list(table.__annotations__)


def schema_keys(name):
    """Each key of a published schema by its path, with the values that it is limited to."""
    schema = json.loads((CHECKOUT / "docs" / f"{name}.schema.json").read_text())
    keys = {}

    def walk(node, path):
        if "$ref" in node:
            walk(schema["$defs"][node["$ref"].rpartition("/")[2]], path)
        for choice in node.get("anyOf", ()):
            walk(choice, path)
        if path:
            keys.setdefault(path, []).extend(node.get("enum", ()))
        for key, inner in node.get("properties", {}).items():
            walk(inner, f"{path}.{key}".lstrip("."))
        if isinstance(node.get("items"), dict):
            walk(node["items"], path)
        if isinstance(node.get("additionalProperties"), dict):
            walk(node["additionalProperties"], f"{path}.NAME")

    walk(schema, "")
    return keys


def integrations():
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    return {
        "action_inputs": list(action["inputs"]),
        "action_outputs": list(action["outputs"]),
        "pre_commit_hooks": [hook["id"] for hook in hooks],
    }
