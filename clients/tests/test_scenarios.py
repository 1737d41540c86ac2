"""Plays scenarios.yaml, which says how a scenario is written, through each client."""

import re
import time
from pathlib import Path
from unittest import TestCase

import yaml
from players import AsyncPython, PlainPython, TypeScript
from servers import YARD, Proxy, Server, new_database

HERE = Path(__file__).resolve().parent
SCENARIOS = yaml.safe_load((HERE / "scenarios.yaml").read_text(encoding="utf-8"))


class Game:
    def __init__(self, test, player, scenario):
        replicas = scenario.get("replicas", 1)
        store = new_database(test) if replicas > 1 else scenario.get("store")
        self.servers = [Server(test, *scenario.get("flags", "").split(), store=store) for _ in range(replicas)]
        self.proxy = Proxy(test, self.servers) if replicas > 1 or scenario.get("proxy") else None
        self.player = player(test, (self.proxy or self.servers[0]).url, scenario.get("key"))
        self.started = {}
        if level := scenario.get("map", YARD):
            self.call({"call": ["gridway.upload"], "with": {"id": "yard", **level}, "as": "level"})
            self.call({"call": ["level.crowd"], "as": "crowd"})
        if self.proxy:
            self.proxy.requests.clear()

    def play(self, steps):
        for step in steps:
            try:
                getattr(self, next(iter(step)))(step)
            except AssertionError as failure:
                failure.add_note(f"in the step {str(step)[:300]}")
                raise

    def call(self, step):
        self.together({"together": [step]})

    def together(self, step):
        self._start("now", step["together"])
        self.finish({"finish": "now"})

    def start(self, step):
        self._start(step["start"], step["calls"])
        # By now the request has left.
        time.sleep(0.1)

    def finish(self, step):
        for call, outcome in zip(self.started.pop(step["finish"]), self.player.finish(step["finish"]), strict=True):
            self._check(call, outcome)

    def unfinished(self, step):
        assert not self.player.is_done(step["unfinished"]), "the calls have ended"

    def set(self, step):
        self._check(step, self.player.set(step["set"], self._value(step["to"])))

    def remove(self, step):
        self.player.remove(step["remove"])

    def expect(self, step):
        self._match(step["expect"], {path: self.player.get(path) for path in step["expect"]})

    def apart(self, step):
        cells = [tuple(self.player.get(f"{unit}.at")) for unit in step["apart"]]
        assert len({*cells}) == len(cells), f"units share a cell: {cells}"

    def repeat(self, step):
        for index in range(step["repeat"]):
            self.play(numbered(step["steps"], index))

    def server(self, step):
        getattr(self.servers[0], step["server"])()

    def metric(self, step):
        self._match(step["is"], self.servers[0].metric(*step["metric"]))

    def proxy_answers(self, step):
        self.proxy.failures += step["proxy_answers"]

    def requests(self, step):
        seen, self.proxy.requests = self.proxy.requests, []
        summary = {"count": len(seen), "first": seen[0], "length": sum(request["length"] for request in seen)}
        self._match(step["requests"], summary | {"edits": sum(request["edit"] for request in seen)})

    def _start(self, group, steps):
        steps = [numbered(step, index) if "times" in step else step for step in steps for index in times(step)]
        calls = []
        for step in steps:
            name, *args = self._value(step["call"])
            target, method = name.split(".")
            call = {"target": target, "method": method, "args": args, "options": self._value(step.get("with", {}))}
            calls.append(call | {field: step[field] for field in ("within", "as") if field in step})
        self.started[group] = steps
        self.player.start(group, calls)

    def _value(self, value):
        """Fills in the shorthands."""
        match value:
            case {"list_of": item, "length": length}:
                return [self._value(item)] * length
            case {"text_of": text, "length": length}:
                return text * length
            case dict():
                return {key: self._value(item) for key, item in value.items()}
            case list():
                return [self._value(item) for item in value]
            case str() if value.startswith("maps/"):
                return str(HERE / value)
            case str() if value.startswith("$"):
                return self.player.get(value[1:])
        return value

    def _check(self, step, outcome):
        assert ("error" in outcome) == ("fails" in step), f"{step.get('call')} ended in {str(outcome)[:500]}"
        if "fails" in step or "gives" in step:
            self._match(step.get("fails", step.get("gives")), outcome.get("error", outcome.get("value")))

    def _match(self, expected, actual):
        assert matches(self._value(expected), actual), f"expected {expected}, but got {str(actual)[:1000]}"


def times(step):
    return range(step.get("times", 1))


def numbered(value, index):
    """Puts `index` in place of `$i`, and one more in place of `$n`."""
    match value:
        case dict():
            return {key: numbered(item, index) for key, item in value.items()}
        case list():
            return [numbered(item, index) for item in value]
        case "$i" | "$n":
            return index + (value == "$n")
    return value


def matches(expected, actual):
    match expected:
        case {"at_most": most}:
            return actual <= most
        case {"at_least": least}:
            return actual >= least
        case {"like": pattern}:
            return re.search(pattern, str(actual))
        case dict():
            return isinstance(actual, dict) and all(matches(item, actual.get(key)) for key, item in expected.items())
        case list():
            return isinstance(actual, list) and len(actual) == len(expected) and all(map(matches, expected, actual))
    return expected == actual


def case_of(player):
    def test_of(scenario):
        return lambda test: Game(test, player, scenario).play(scenario["steps"])

    tests = {"test_" + re.sub(r"\W+", "_", name.lower()): test_of(scenario) for name, scenario in SCENARIOS.items()}
    return type(player.__name__, (TestCase,), tests)


TestTypeScript, TestPlainPython, TestAsyncPython = map(case_of, (TypeScript, PlainPython, AsyncPython))
