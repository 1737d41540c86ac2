"""Each client behind one interface, through which test_scenarios.py makes calls and reads what came of them.

A call has a `target`, a `method` by its Python name, `args` and `options`. It may have a deadline `within`, in
seconds, and a name to keep its result `as`. An outcome is `{"value": …}` or `{"error": …}`.
"""

import asyncio
import dataclasses
import json
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gridway import AsyncGridway, Gridway


class Python:
    def __init__(self, gridway):
        self.objects, self.started = {"gridway": gridway}, {}

    def get(self, path):
        name, *fields = path.split(".")
        value = self.objects[name]
        for field in fields:
            value = getattr(value, field)
        return plain(value)

    def set(self, path, value):
        name, *fields = path.split(".")
        try:
            if fields[0] == "defaults":
                self.objects[name].defaults[fields[1]] = value
            else:
                setattr(self.objects[name], fields[0], value)
        except AttributeError as error:
            return outcome(error)
        return outcome(None)

    def remove(self, name):
        self.objects["crowd"].units.remove(self.objects[name])

    def is_done(self, group):
        return self.started[group][1].done()

    def finish(self, group):
        calls, future = self.started.pop(group)
        results = future.result()
        self.objects |= {call["as"]: result for call, result in zip(calls, results) if "as" in call}
        return [outcome(result) for result in results]

    def make(self, call, pick=lambda target: target):
        """Returns the result of a call, its coroutine, or its error."""
        target = self.objects[call["target"]]
        target = target.within(call["within"]) if "within" in call else target
        try:
            return getattr(pick(target), call["method"])(*call["args"], **call["options"])
        except Exception as error:  # noqa: BLE001 - it is the outcome
            return error


class PlainPython(Python):
    """Calls that overlap are made on threads."""

    def __init__(self, test, url, key):
        self.threads = test.enterContext(ThreadPoolExecutor(8))
        super().__init__(test.enterContext(Gridway(url, key, deadline=30)))

    def start(self, group, calls):
        self.started[group] = calls, self.threads.submit(self.make_all, calls)

    def make_all(self, calls):
        if len(calls) == 1 or calls[0]["method"] == "add":
            return [self.make(call) for call in calls]
        later = [self.make(call, lambda target: target.later) for call in calls]
        return self.objects["gridway"].together(*later, return_exceptions=True)


class AsyncPython(Python):
    def __init__(self, test, url, key):
        super().__init__(AsyncGridway(url, key, deadline=30))
        self.loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self.loop.run_forever)
        thread.start()
        test.addCleanup(self.loop.close)
        test.addCleanup(thread.join)
        test.addCleanup(self.loop.call_soon_threadsafe, self.loop.stop)
        test.addCleanup(lambda: self.submit(self.objects["gridway"].close()).result())

    def submit(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)

    def start(self, group, calls):
        self.started[group] = calls, self.submit(self.make_all(calls))

    async def make_all(self, calls):
        made = [self.make(call) for call in calls]
        waits = [each if asyncio.iscoroutine(each) else asyncio.sleep(0, each) for each in made]
        return await asyncio.gather(*waits, return_exceptions=True)


def outcome(result):
    return {"error" if isinstance(result, Exception) else "value": plain(result)}


def plain(value):
    if isinstance(value, Exception):
        return {"name": type(value).__name__, "message": str(value), **vars(value)}
    if dataclasses.is_dataclass(value):
        value = vars(value)
    return json.loads(json.dumps(value, default=repr))


class TypeScript:
    """Talks to clients/typescript/test/player.ts, which must be built, in lines of JSON."""

    def __init__(self, test, url, key):
        script = Path(__file__).parents[1] / "typescript/build/test/player.js"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.node = test.enterContext(subprocess.Popen(["node", script, url, key or ""], **pipes))
        test.addCleanup(self.node.kill)

    def __getattr__(self, command):
        def send(*args):
            line = re.sub(r"-?Infinity|NaN", r'{"$number": "\g<0>"}', json.dumps([command, *args]))
            print(line, file=self.node.stdin, flush=True)
            return json.loads(self.node.stdout.readline())

        return send
