"""Calls that overlap, and servers that fail, through the asyncio client."""

import asyncio
import socket
import sqlite3
from contextlib import closing
from unittest import IsolatedAsyncioTestCase

from server import YARD, Server, eventually

from gridway import AsyncGridway, DeadlineError, ProblemError, UnreachableError


class Overlaps(IsolatedAsyncioTestCase):
    async def serve(self, *flags: str) -> None:
        asyncio.get_running_loop().set_debug(False)
        self.server = Server(self, *flags)
        self.gridway = await self.enterAsyncContext(AsyncGridway(self.server.url, deadline=30))
        self.level = await self.gridway.upload("yard", **YARD)

    async def test_edits_keep_their_order_and_later_calls_see_them(self) -> None:
        await self.serve()
        routes = []
        async with asyncio.TaskGroup() as tasks:
            for cost in range(1, 21):
                tasks.create_task(self.level.edit(costs={"~": cost}))
                tasks.create_task(self.level.paint((1, 0), "~"))
                routes.append(tasks.create_task(self.level.path((0, 0), (1, 0))))
                await asyncio.sleep(0.001)
            _, info = await asyncio.gather(self.level.paint((0, 0), "#"), self.level.info())
        self.assertEqual([route.result().cost for route in routes], list(range(1, 21)))
        self.assertEqual(info["blocked_cells"], 3)

    async def test_a_unit_that_the_game_moves_during_a_step_stays_where_it_was_put(self) -> None:
        await self.serve()
        crowd = self.level.crowd(goal=(0, 2))
        walker, teleported = crowd.add((0, 0)), crowd.add((4, 0))
        step = asyncio.create_task(crowd.step(steps=2))
        await asyncio.sleep(0)
        teleported.at = (3, 0)
        await step
        self.assertEqual((walker.path, teleported.at), ([(0, 0), (0, 1), (0, 2)], (3, 0)))

    async def test_a_server_that_lacks_the_last_write_does_not_answer(self) -> None:
        await self.serve()
        await self.level.paint((2, 0), ".")
        self.server.kill()
        for file in self.server.store.parent.iterdir():
            file.unlink()
        await asyncio.to_thread(self.server.launch)
        await self.gridway.upload("yard", grid=["."])
        with self.assertRaisesRegex(ProblemError, "version_not_reached"):
            await self.level.nearest((0, 0))

    async def test_calls_wait_out_a_restart_and_so_does_an_edit_that_was_never_sent(self) -> None:
        await self.serve()
        self.server.kill()
        with self.assertRaises((UnreachableError, DeadlineError)):
            await self.level.within(0.5).nearest((0, 0))
        calls = asyncio.gather(self.level.paint((2, 0), "."), self.level.path((0, 0), (4, 0)))
        await asyncio.to_thread(self.server.launch)
        self.assertEqual((await calls)[1].cost, 4)

    async def test_after_a_crash_in_a_request_its_question_is_repeated_and_its_edit_is_not(self) -> None:
        await self.serve()
        self.server.freeze()
        edit = asyncio.create_task(self.level.paint((2, 0), "."))
        route = asyncio.create_task(self.level.path((0, 0), (4, 0)))
        await asyncio.sleep(0.1)
        self.server.kill()
        self.server.launch()
        with self.assertRaises(UnreachableError):
            await edit
        self.assertEqual((await route).cost, 8)

    async def test_a_write_that_is_shed_is_retried_if_its_deadline_allows(self) -> None:
        await self.serve("--buffer-mb", "4")
        grid = ["." * 1200] * 1200
        with socket.create_connection(self.server.address) as hog:
            hog.sendall(b"PUT /maps/hog HTTP/1.1\r\nhost: test\r\ncontent-length: 3600000\r\n\r\n" + b" " * 3_500_000)
            eventually(lambda: self.server.metric("gridway_buffer_bytes ") >= 3_500_000)
            with self.assertRaisesRegex(ProblemError, "overloaded"):
                await self.gridway.upload(grid=grid, deadline=0.999)
            patient = asyncio.create_task(self.gridway.upload(grid=grid))
            await asyncio.to_thread(eventually, lambda: self.server.metric("shed_requests_total") >= 2)
        self.assertEqual((await (await patient).info())["width"], 1200)

    async def test_a_write_is_not_retried_after_the_store_failed(self) -> None:
        await self.serve()
        with closing(sqlite3.connect(self.server.store)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            with self.assertRaisesRegex(ProblemError, "store_unavailable"):
                await self.level.paint((2, 0), ".")
        self.assertEqual(self.server.ticks(), 1)

    async def test_a_question_that_gets_a_503_within_a_tick_is_retried_without_the_edit(self) -> None:
        await self.serve("--timeout-ms", "1")
        plain = await self.gridway.upload(width=1024, height=1024)
        with self.assertRaisesRegex(ProblemError, "overloaded"):
            await asyncio.gather(plain.paint((5, 5), 1), plain.within(2.9).flow_field((0, 0)))
        self.assertGreaterEqual(self.server.ticks(), 2)
        self.assertEqual((await plain.info())["version"], plain.version)

    async def test_each_call_ends_at_its_own_deadline(self) -> None:
        await self.serve()
        self.server.freeze()
        patient = asyncio.create_task(self.level.path((0, 0), (4, 0)))
        with self.assertRaises(DeadlineError):
            await self.level.within(0.05).path((0, 0), (4, 0))
        with self.assertRaises(DeadlineError):
            await self.level.within(0.05).info()
        self.server.thaw()
        self.assertEqual((await patient).cost, 8)
