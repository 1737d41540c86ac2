"""What only this client has to get right. clients/tests/scenarios.yaml has the rest, and servers.py is beside it."""

import asyncio
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from unittest import TestCase

import numpy as np
from servers import YARD, Server, eventually

from gridway import AsyncGridway, Gridway, GridwayError, ProblemError, wire


class Client(TestCase):
    def setUp(self):
        self.server = Server(self)
        self.gridway = self.enterContext(Gridway(self.server.url, deadline=30))
        self.level = self.gridway.upload("yard", **YARD)

    def run_program(self, source):
        """Runs a program that finds the server by its environment. It must end well, and without a word."""
        command = [sys.executable, "-B", "-c", "import asyncio, os, sys\nfrom gridway import *\n" + source]
        environment = os.environ | {"GRIDWAY_URL": self.server.url, "GRIDWAY_KEY": ""}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_forked_child_and_its_parent_each_get_their_own_paths(self):
        def ask(x):
            assert [self.level.path((0, 2), (x, 2)).cost for _ in range(50)] == [x] * 50

        children = [multiprocessing.get_context("fork").Process(target=ask, args=(x,)) for x in (1, 2, 3)]
        for child in children:
            child.start()
        ask(4)
        for child in children:
            child.join()
        self.assertEqual([child.exitcode for child in children], [0, 0, 0])

    def test_a_child_that_exits_leaves_its_parent_the_connection(self):
        self.run_program("""
level = Gridway().map("yard")
level.paint((2, 0), ".")
if os.fork() == 0:
    sys.exit(level.path((0, 0), (1, 0)).cost != 1)
assert os.wait()[1] == 0
level.within(5).paint((2, 0), "#")
""")

    def test_an_asyncio_client_serves_one_loop_after_another_and_need_not_be_closed(self):
        self.run_program("""
level = AsyncGridway().map("yard")
for terrain, cost in [(".", 4), ("#", 8), (".", 4)]:
    asyncio.run(level.paint((2, 0), terrain))
    assert asyncio.run(level.path((0, 0), (4, 0))).cost == cost

async def main():
    await AsyncGridway().map("yard").info()

asyncio.run(main())
Gridway().map("yard").info()
""")

    def test_a_plain_call_starts_no_thread_and_close_closes_its_connection(self):
        before = threading.active_count()
        self.level.path((0, 0), (4, 0))
        self.assertEqual(threading.active_count(), before)
        self.assertEqual(self.server.metric("gridway_connections "), 2)
        self.gridway.close()
        eventually(lambda: self.server.metric("gridway_connections ") == 1)
        self.assertEqual(self.level.path((0, 0), (4, 0)).cost, 8)

    def test_a_plain_call_works_inside_a_running_loop(self):
        async def as_in_a_notebook():
            return self.level.path((0, 0), (4, 0)).cost

        self.assertEqual(asyncio.run(as_in_a_notebook()), 8)

    def test_threads_share_a_map(self):
        with ThreadPoolExecutor(8) as threads:
            costs = threads.map(lambda index: self.level.path((0, 2), (index % 5, 2)).cost, range(100))
            self.assertEqual(list(costs), [0, 1, 2, 3, 4] * 20)

    def test_edits_keep_their_order_and_later_calls_see_them_though_none_is_awaited(self):
        async def play():
            level, routes = AsyncGridway(self.server.url).map("yard"), {}
            async with asyncio.TaskGroup() as tasks:
                for cost in range(1, 21):
                    tasks.create_task(level.edit(costs={"~": cost}))
                    tasks.create_task(level.paint((1, 0), "~"))
                    routes[cost] = tasks.create_task(level.path((0, 0), (1, 0)))
                    await asyncio.sleep(0.001)
            return routes

        for cost, route in asyncio.run(play()).items():
            self.assertGreaterEqual(route.result().cost, cost)
        self.assertEqual(self.level.path((0, 0), (1, 0)).cost, 20)

    def test_a_cancelled_step_moves_nobody_and_holds_up_no_other(self):
        async def play():
            crowd = AsyncGridway(self.server.url).map("yard").crowd()
            mob = crowd.add((0, 0), goal=(4, 0))
            steps = [asyncio.create_task(crowd.step(steps=steps)) for steps in (1, 4, 2)]
            await asyncio.sleep(0)
            steps[1].cancel()
            await asyncio.gather(*steps, return_exceptions=True)
            return await AsyncGridway(self.server.url).map("yard").path(mob.at, (4, 0))

        self.assertEqual(asyncio.run(play()).cost, 5)

    def test_numpy_values_and_sets_are_sent_as_what_they_hold(self):
        grid = np.array([[0, 1, 0], [0, 0, 0]], dtype=np.uint8)
        level = self.gridway.upload(grid=grid, costs={np.uint8(0): np.float32(2), np.uint8(1): None}, diagonal="never")
        start, goal = np.array([0, 0]), (np.int64(2), np.int64(0))
        self.assertEqual(level.path(start, goal, range=np.int32(0), closest=np.True_).cost, 8)
        self.assertEqual(level.path(start, np.argwhere(grid == 0)[1:, ::-1]).cost, 2)
        self.assertEqual(level.path(start, {(2, 0), (2, 1)}).cost, 6)
        self.assertEqual(level.path(start, goals=[(2, 0), (2, 1)]).cost, 6)
        self.assertEqual(level.path(start, goal, obstacles={(1, 1)}).status, "no_path")
        self.assertEqual(self.gridway.upload(grid=grid == 1, costs={False: 1, True: None}).info()["blocked_cells"], 1)
        crowd = level.crowd()
        mob = crowd.add(start, goal=np.array([0, 1]), opaque=np.array([0, 1]))
        crowd.step()
        mob.opaque = np.array([0, 1])
        self.assertEqual((mob.at, mob.status), ((0, 1), "arrived"))
        mob.goal[0] = 2
        self.assertEqual(mob.status, "moving")

    def test_a_change_inside_the_fields_of_a_unit_counts_at_the_next_step(self):
        crowd, costs, goal, area = self.gridway.upload(grid=["....#...."]).crowd(), {}, [1, 0], np.array([8, 0, 1, 1])
        mob = crowd.add((0, 0), goal=goal, costs=costs)

        def place_after_steps():
            crowd.step(steps=9)
            return mob.at[0]

        self.assertEqual(place_after_steps(), 1)
        goal[0] = 6
        self.assertEqual(place_after_steps(), 1)
        costs["#"] = 1
        self.assertEqual(place_after_steps(), 6)
        mob.goal = (area,)
        self.assertEqual(place_after_steps(), 8)
        area[0] = 2
        self.assertEqual(place_after_steps(), 2)

    def test_a_value_that_json_cannot_say_is_named(self):
        with self.assertRaisesRegex(ProblemError, "/obstacles is a generator"):
            self.level.path((0, 0), (4, 0), obstacles=(cell for cell in [(1, 1)]))

    def test_a_unit_has_every_field_of_the_wire_and_keeps_them_in_its_options(self):
        mob = self.level.crowd().add((0, 0))
        for name in wire.UnitOptions.__annotations__.keys() - {"goal"}:
            setattr(mob, name, 1)
            self.assertEqual(mob.options.pop(name), 1)
            self.assertIsNone(getattr(mob, name))

    def test_a_unit_holds_by_its_options_as_the_released_readme_has_it(self):
        crowd = self.level.crowd()
        mob = crowd.add((0, 0), goal=(0, 2))
        mob.options["hold"] = True
        crowd.step()
        self.assertEqual((mob.at, mob.hold), ((0, 0), True))

    def test_a_forgotten_later_is_named(self):
        with self.assertRaisesRegex(TypeError, r"argument 2 .* level\.later\.path"):
            self.gridway.together(self.level.later.info(), self.level.path((0, 0), (4, 0)))

    def test_together_raises_once_every_call_has_ended(self):
        with self.assertRaises(ProblemError) as refusal:
            self.gridway.together(self.level.later.paint((9, 9), "."), self.level.later.paint((2, 0), "."))
        self.assertEqual(self.level.info()["blocked_cells"], 1)
        self.assertEqual(pickle.loads(pickle.dumps(refusal.exception)).pointer, "/set/0/area")

    def test_no_error_shows_a_key_or_a_password(self):
        self.server.kill()
        url = self.server.url.replace("//", "//me:hunter2@")
        faulty = ["me:hunter2@host", "http://me:hunter2/x@host", "http://me:hunter2@"]
        for address, key in [*((each, None) for each in faulty), (url, "hunter\n3"), (url, "hunter3"), (url, None)]:
            try:
                Gridway(address, key, deadline=0.04).maps()
            except (ValueError, GridwayError) as error:
                self.assertNotIn("hunter", repr(error) + "".join(traceback.format_exception(error)))
            else:
                self.fail("the server is down")
