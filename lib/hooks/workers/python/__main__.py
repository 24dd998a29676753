"""The process that runs Python hooks. Its one argument is the pipeline's folder. protocol.ts describes the messages."""

import faulthandler
import inspect
import json
import os
import sys
import time
import traceback
from functools import lru_cache

from evalpipe_loading import HookNotFound, load, local_files

CHANNEL = 3
OWN_FOLDER = os.path.dirname(__file__)


def serve():
    faulthandler.enable()
    os.set_inheritable(CHANNEL, False)
    sys.path[0] = sys.argv.pop()
    with open(CHANNEL, "rb", closefd=False) as requests, open(CHANNEL, "wb", closefd=False) as replies:
        for line in requests:
            started = time.perf_counter()
            reply = answer(**json.loads(line))
            reply["durationMs"] = (time.perf_counter() - started) * 1000
            replies.write(serialize(reply).encode() + b"\n")
            replies.flush()


def answer(hook, role, args=None):
    try:
        call = load(role, hook.get("code"), hook.get("file"), hook.get("name"))
        if args is None:
            return {"status": "returned", "value": local_files(hook["file"]) if "file" in hook else []}
        value = call(*args)
        if inspect.isawaitable(value):
            value = event_loop().run_until_complete(value)
        if inspect.isgenerator(value):
            value = list(value)
        return {"status": "returned"} if value is None else {"status": "returned", "value": value}
    except HookNotFound as error:
        return {"status": "threw", "message": str(error)}
    except BaseException as error:
        if args is not None and isinstance(error, (AssertionError, json.JSONDecodeError)):
            detail = str(error) or traceback.extract_tb(error.__traceback__)[-1].line
            return {"status": "rejected", "message": f"{type(error).__name__}: {detail}"}
        return {"status": "threw", "message": trace_of(error)}


@lru_cache(maxsize=None)
def event_loop():
    """One loop for all jobs, since an async client keeps its connections on the loop that first used it."""
    import asyncio

    return asyncio.new_event_loop()


def trace_of(error):
    """The error comes first, for places that show only one line."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((OWN_FOLDER, "<frozen"))]
    text = "".join([f"{type(error).__name__}: {error}\n", *traceback.format_list(theirs)]).rstrip()
    if isinstance(error, ModuleNotFoundError):
        text += f"\nInstall it for {sys.executable}, activate your virtualenv, or set EVALPIPE_PYTHON."
    return text


def serialize(reply):
    try:
        return json.dumps(reply, allow_nan=False, default=plain)
    except (TypeError, ValueError, RecursionError):
        del reply["value"]
        return json.dumps(reply)


def plain(value):
    """NumPy values, Pydantic models and dataclasses as JSON can hold them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True)
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError(type(value).__name__)


if __name__ == "__main__":
    serve()
