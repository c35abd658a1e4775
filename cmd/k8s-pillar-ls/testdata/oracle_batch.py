"""Ask the oracle about many models in one process: oracle_batch.py ORACLE DIR...

Prints one JSON line per model. Each node gets a fresh reclass, which would otherwise carry layers from node to node.
A node on which reclass read one of its own unevaluated objects is marked "leaked": key order may have spoilt it.
"""
import importlib.machinery
import importlib.util
import json
import sys

loader = importlib.machinery.SourceFileLoader("oracle", sys.argv[1])
oracle = importlib.util.module_from_spec(importlib.util.spec_from_loader("oracle", loader))
loader.exec_module(oracle)

from reclass.datatypes.parameters import Parameters
from reclass.storage.yamldata import YamlData
from reclass.utils.dictpath import DictPath
from reclass.values.compitem import CompItem
from reclass.values.parser import Parser
from reclass.values.refitem import RefItem
from reclass.values.value import Value
from reclass.values.valuelist import ValueList

state = {"rendering": 0, "printing": 0, "folding": 0, "leaked": False}
loaded, merged = {}, set()


def counted(method, name):
    def wrapper(*args):
        state[name] += 1
        try:
            return method(*args)
        finally:
            state[name] -= 1

    return wrapper


def holds_object(value):
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return isinstance(value, (Value, ValueList)) or any(map(holds_object, members))


def holds_layers(value):
    if isinstance(value, dict):
        return any(map(holds_layers, value.values()))
    return isinstance(value, ValueList) or isinstance(value, Value) and (value.overwrite or value.constant)


def watched_resolve(self, ref, context, resolve=RefItem._resolve):
    value = context
    for part in DictPath(self._settings.delimiter, ref).path if state["rendering"] else []:
        try:
            value = value[int(part) if isinstance(value, list) else part]
        except (LookupError, TypeError, ValueError):
            break
        state["leaked"] |= isinstance(value, (Value, ValueList))
    result = resolve(self, ref, context)
    state["leaked"] |= bool(state["rendering"] and state["printing"] and holds_object(result))
    state["leaked"] |= bool(state["folding"] and holds_layers(result))
    return result


def holds_stack(value):
    return isinstance(value, ValueList) or isinstance(value, dict) and any(map(holds_stack, value.values()))


def watched_merge(self, other, merge=Parameters.merge):
    """A file with both k and ~k in one mapping gathers layers each time that it is merged."""
    if isinstance(other, Parameters) and id(other) in loaded:
        state["leaked"] |= loaded[id(other)] and (id(other) in merged or bool(self._settings.scalar_parameters))
        merged.add(id(other))
    merge(self, other)


def watched_load(*args, load=YamlData.get_entity):
    entity = load(*args)
    loaded[id(entity.parameters)] = holds_stack(entity.parameters._base)
    return entity


Parameters.merge, YamlData.get_entity = watched_merge, watched_load
Parameters._interpolate_render_value = counted(Parameters._interpolate_render_value, "rendering")
CompItem.render = counted(CompItem.render, "printing")
ValueList.render = counted(ValueList.render, "folding")
RefItem._resolve = watched_resolve

for model in sys.argv[2:]:
    # reclass keeps half of its parser when the sentinels change.
    Value._parser, oracle.Core._parser = Parser(), Parser()
    nodes = {}
    for name in oracle.open_model(model)[1].enumerate_nodes():
        state["leaked"] = False
        loaded.clear()
        merged.clear()
        nodes[name] = oracle.render(oracle.open_model(model)[0], name)
        nodes[name]["leaked"] = state["leaked"]
    print(json.dumps({"nodes": nodes}, default=str), flush=True)
