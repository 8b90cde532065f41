"""The Python names that the first release offered. Run it under that release to print them."""

import importlib
import inspect
import json

MODULES = ("engine", "rules", "sheet", "table", "cards", "actions", "errors", "identity")


def parameters(function):
    """Each parameter's name, with `=` if it may be left out and `*` if it is by keyword only."""
    return [
        ("*" if it.kind is it.KEYWORD_ONLY else "") + name + ("" if it.default is it.empty else "=")
        for name, it in inspect.signature(function).parameters.items()
    ]


def exported(module):
    defined = (
        name
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ or name.isupper()
    )
    return getattr(module, "__all__", [name for name in defined if not name.startswith("_")])


def offered(module_name):
    """Every public name and class member, with its parameters if it has any."""
    module = importlib.import_module(f"pitchnet.{module_name}")
    names = {}
    for name in exported(module):
        value = getattr(module, name)
        is_called = inspect.isfunction(value) or hasattr(value, "__struct_fields__")
        names[name] = parameters(value) if is_called else None
        for member in dir(value) if inspect.isclass(value) else ():
            part = getattr(value, member, None)
            is_ours = str(getattr(part, "__module__", "")).startswith("pitchnet")
            if is_ours and inspect.isroutine(part) and (member == "__init__" or member[0] != "_"):
                names[f"{name}.{member}"] = parameters(part)
            elif member[0] != "_" and not hasattr(int, member) and not hasattr(Exception, member):
                names[f"{name}.{member}"] = None
    return names


if __name__ == "__main__":
    print(json.dumps({name: offered(name) for name in MODULES}))
