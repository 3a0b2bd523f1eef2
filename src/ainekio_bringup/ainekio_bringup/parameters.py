"""Lays an owner's parameter file over the defaults. ROS would pass over a misspelt key in silence; this does not."""

from collections.abc import Iterator
from pathlib import Path

import yaml
from ament_index_python.packages import get_package_share_path

from ainekio_bringup.arguments import ARGUMENTS, StartError, suggestion
from ainekio_client.yaml_text import read_yaml

MAX_FILE_BYTES = 2**16
MAX_DEPTH = 4

Parameters = dict[str, dict[str, object]]  # By node, then by dotted name.


def read_parameters(owners_file: str) -> Parameters:
    parameters = _read(get_package_share_path("ainekio_bringup") / "config" / "ainekio.yaml")
    if not owners_file:
        return parameters
    path = Path(owners_file).expanduser()
    try:
        for node, values in _read(path).items():
            for name, value in values.items():
                _override(parameters, node, name, value)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise StartError(f"{path}{line}: {error.problem}.") from error
    except OSError as error:
        raise StartError(f"cannot read {path}: {error.strerror}.") from error
    except (StartError, ValueError, OverflowError, yaml.YAMLError, RecursionError) as error:
        raise StartError(f"{path}: {' '.join(str(error).split())}") from error
    return parameters


def _override(parameters: Parameters, node: str, name: str, value: object) -> None:
    if name in ARGUMENTS:
        raise StartError(f"{name} is a launch argument. Give it as {name}:=VALUE.")
    if node == "**":
        node = next((owner for owner, values in parameters.items() if name in values), "sim")
    if node not in parameters:
        raise StartError(f"there are no parameters for a node {node!r}. {suggestion(node, parameters)}")
    if name not in parameters[node]:
        raise StartError(f"node {node} has no parameter {name!r}. {suggestion(name, parameters[node])}")
    default = parameters[node][name]
    if isinstance(default, float) and type(value) is int:
        value = float(value)
    if name == "format" and value != default:
        raise StartError(f"its format is {value!r}, and this release reads format {default}.")
    if type(value) is not type(default):
        raise StartError(f"{name} must be written like its default, {default!r}, and not as {value!r:.40}.")
    parameters[node][name] = value


def _read(path: Path) -> Parameters:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise StartError(f"it is over {MAX_FILE_BYTES} bytes.")
    document = read_yaml(content) or {}
    if not isinstance(document, dict):
        raise StartError("it must map each node's name to its ros__parameters.")
    parameters: Parameters = {}
    for key, section in document.items():
        if not isinstance(section, dict) or set(section) != {"ros__parameters"}:
            raise StartError(f"{key} must hold ros__parameters, and nothing else.")
        node, values = str(key).rsplit("/", 1)[-1], section["ros__parameters"] or {}
        if not isinstance(values, dict):
            raise StartError(f"{key} has {values!r:.40} where `name: value` belongs, with a plain space.")
        parameters.setdefault(node, {}).update(_flatten(values, ()))
    return parameters


def _flatten(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, object]]:
    if len(path) > MAX_DEPTH:
        raise StartError(f"{'.'.join(path)} is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, (*path, str(key)))
    else:
        yield ".".join(path), value
