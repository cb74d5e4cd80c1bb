"""The public names, as the code has them now."""

from icn.cli.explore import explore
from icn.cli.main import icn
from icn.tools.arguments import flat_schema
from icn.tools.catalogue import TOOLS


def commands():
    return {
        "icn": icn,
        **{f"icn {name}": icn.get_command(None, name) for name in icn.list_commands(None)},
        "icn-explore": explore,
        **{f"icn-explore {name}": command for name, command in explore.commands.items()},
    }


def flags(command):
    return {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}


def promises():
    """One line for each thing that a program may rely on."""
    for name, tool in TOOLS.items():
        yield from _schema_promises(f"tool {name}", flat_schema(tool.request))
    for name, command in commands().items():
        yield name
        positional = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
        yield from (f"{name} #{n} {it.name.removesuffix('_given')}" for n, it in enumerate(positional, 1))
        for option in (parameter for parameter in command.params if parameter not in positional):
            takes = "switch" if option.is_flag else "values" if option.multiple else "value"
            yield from (f"{name} {flag}: {takes}" for flag in (*option.opts, *option.secondary_opts))
            yield from (f"{name} {option.opts[0]} = {choice}" for choice in getattr(option.type, "choices", ()))


def _schema_promises(name, schema):
    yield f"{name}: {schema['type']}"
    yield from (f"{name} = {choice}" for choice in schema.get("enum", ()))
    if "items" in schema:
        yield from _schema_promises(f"{name}[]", schema["items"])
    if "properties" in schema:
        yield f"{name} requires {schema.get('required', [])}"
        for key, inner in schema["properties"].items():
            yield from _schema_promises(f"{name}.{key}", inner)
