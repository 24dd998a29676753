"""Turns a hook into a function of its role's arguments. The prefix keeps this module's name clear of the user's."""

import ast
import contextlib
import importlib.machinery
import importlib.util
import inspect
import io
import json
import linecache
import math
import os
import re
import runpy
import sys
import textwrap
from functools import lru_cache, partial, reduce
from pathlib import Path

# The default function name, and the parameters that inline code may refer to.
ROLES = {
    "prompt": ("get_prompt", "context"),
    "grader": ("get_assert", "output, context"),
    "transform": ("get_transform", "output, context"),
    "cases": ("generate_tests", "config=None"),
    "variable": ("get_var", "name, prompt, vars"),
    "model": ("call_api", "prompt, options, context"),
}

STANDARD_LIBRARY = Path(os.__file__).resolve().parent
LOADED_BEFORE_HOOKS = set(sys.modules)


class HookNotFound(Exception):
    pass


@lru_cache(maxsize=1000)
def load(role, code, file, name):
    default_name, parameters = ROLES[role]
    if code is not None:
        return compile_inline(code, parameters)
    path = Path(file)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    if role == "prompt" and not name and is_script(path):
        return partial(run_script, file)
    function = find_function(import_file(path), name or default_name)
    return with_variables(function) if role == "prompt" else with_leading_arguments(function)


def compile_inline(code, parameters):
    source = textwrap.dedent(code)
    filename = f"<inline {hash(source) & 0xFFFFFF:06x}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    statements = ast.parse(source, filename).body or [ast.Pass()]
    if isinstance(statements[-1], ast.Expr):
        statements[-1] = ast.copy_location(ast.Return(statements[-1].value), statements[-1])
    module = ast.parse(f"def hook({parameters}): pass")
    module.body[0].body = statements
    names = {"json": json, "math": math, "re": re}
    exec(compile(ast.fix_missing_locations(module), filename, "exec"), names)
    return names["hook"]


@lru_cache(maxsize=None)
def import_file(path):
    """Under the name that `import` would give it, unless another module has that name."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    if str(root) not in sys.path:
        sys.path.append(str(root))
    name = ".".join(path.relative_to(root).with_suffix("").parts)
    if getattr(sys.modules.get(name), "__file__", None) == str(path):
        return sys.modules[name]
    while name in sys.modules or name in getattr(sys, "stdlib_module_names", ()):
        name += "_"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def find_function(module, name):
    function = reduce(lambda owner, part: getattr(owner, part, None), name.split("."), module)
    if callable(function):
        return function
    own = [key for key, value in inspect.getmembers(module, inspect.isfunction) if value.__module__ == module.__name__]
    fix = f"After the path and a colon, name one of: {', '.join(own)}." if own else "Define it."
    raise HookNotFound(f"it has no function named {name}. {fix}")


def with_leading_arguments(function):
    """A function may leave out the arguments that it has no use for, as in JavaScript."""
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return function
    count = sum(each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) for each in parameters)
    return lambda *args: function(*args[:count])


def with_variables(function):
    """A parameter that bears a variable's name gets the variable. The first parameter otherwise gets the context."""
    signature = inspect.signature(function)
    names = [name for name, each in signature.parameters.items() if each.kind is not each.VAR_KEYWORD]

    def call(context):
        columns = context.get("vars", {})
        # A header such as "First Name" means the parameter first_name, as it does the tag in a template.
        variables = {**{re.sub(r"[\s-]+", "_", name.lower()): value for name, value in columns.items()}, **columns}
        given = {name: variables[name] for name in names if name in variables}
        # Retrieval datasets often have a column named `context`, which must not displace the usual argument.
        if list(given) == ["context"] == names[:1] or (names and not given):
            return function(context)
        if "context" in names:
            given.setdefault("context", context)
        return function(**given)

    return call


def is_script(path):
    source = path.read_bytes()
    return b"def get_prompt" not in source and re.search(rb"__main__|\bargv\b|^print\(", source, re.MULTILINE)


def run_script(file, context):
    """A prompt script reads the context from its first argument, and prints the prompt."""
    sys.argv[1:] = [json.dumps(context)]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            runpy.run_path(file, run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                raise
        finally:
            del sys.argv[1:]
    return printed.getvalue().strip()


def local_files(hook_file):
    """The user's own modules: those loaded so far, and those that they import only inside a function."""
    modules = [sys.modules.get(name) for name in set(sys.modules) - LOADED_BEFORE_HOOKS]
    loaded = [inspect.getattr_static(module, "__file__", None) for module in modules]
    pending = [Path(file) for file in [hook_file, *loaded] if isinstance(file, str) and not is_installed(file)]
    found = set()
    while pending:
        path = pending.pop().resolve()
        if path not in found and is_local(path):
            found.add(path)
            pending += imported_by(path)
    return [str(path) for path in found]


def is_installed(file):
    return "site-packages" in file or "dist-packages" in file


def is_local(path):
    is_source = path.suffix.lower() == ".py" and path.is_file() and not is_installed(str(path))
    return is_source and STANDARD_LIBRARY not in path.parents


def imported_by(path):
    """Every file that an import statement could mean, whether it exists or not."""
    for node in ast.walk(ast.parse(path.read_bytes(), str(path))):
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        level = getattr(node, "level", 0)
        folders = list(path.parents)[level - 1 : level] if level else map(Path, sys.path)
        for folder in folders:
            for alias in node.names:
                target = folder
                for part in filter(None, f"{getattr(node, 'module', None) or ''}.{alias.name}".split(".")):
                    target = target / part
                    yield from (target.with_suffix(".py"), target / "__init__.py")
