"""What each call answers, through the plain client."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import assert_type
from unittest import TestCase

from server import YARD, Server

from gridway import Gridway, ProblemError

MAPS = Path(__file__).parents[2] / "maps"


class Calls(TestCase):
    def setUp(self) -> None:
        self.server = Server(self)
        self.gridway = self.enterContext(Gridway(self.server.url, deadline=30))
        self.level = self.gridway.upload("yard", **YARD)

    def test_the_type_of_a_path_follows_its_status(self) -> None:
        route = self.level.path((0, 0), (4, 0))
        assert_type(route.cost, float | None)
        assert route.status == "found"
        self.assertEqual((assert_type(route.cost, float), route.path[-1]), (8, (4, 0)))
        self.assertEqual(self.level.path((0, 0), (0, 2), format="digits").digits, "55")
        walled = self.level.path((0, 0), (2, 0))
        assert walled.status == "no_path"
        self.assertEqual(walled.reason, "goal_blocked")
        self.assertEqual(self.level.path((0, 0), (2, 0), closest=True).status, "closest")
        self.assertEqual(self.level.path((0, 0), (4, 0), algorithm="astar", max_expanded=1).status, "gave_up")
        nearer = self.level.path((0, 0), [(4, 0), (0, 2)])
        assert nearer.status == "found"
        self.assertEqual(nearer.goal_index, 1)

    def test_calls_made_together_are_one_request_with_the_edits_first(self) -> None:
        later = self.level.later
        route, version, _, field, *answers = self.gridway.together(
            later.path((0, 0), (4, 0)),
            later.paint((2, 0, 1, 2), "."),
            later.paint((2, 1), "#"),
            later.flow_field((4, 0)),
            later.reachable((0, 0), 0),
            later.matrix([(0, 1)], [(4, 1)]),
            later.line_of_sight((0, 1), [(1, 1), (4, 1)]),
            later.visible([(0, 0)], 1),
            later.within(20).nearest((4, 2)),
            later.check([[(1, 1), (2, 1)]]),
        )
        self.assertEqual((route.cost, route.map_version, self.level.version), (4, version, version))
        self.assertEqual(field["directions"][0], "33330")
        view = {"area": [0, 0, 2, 2], "rows": ["11", "11"]}
        self.assertEqual(answers, [[[0, 0, 0]], [[6]], [True, False], [view], (4, 2), [1]])
        self.assertEqual(self.server.ticks(), 1)

    def test_a_bad_question_or_edit_fails_alone_and_points_at_its_own_field(self) -> None:
        later = self.level.later
        calls = (
            later.path((0, 0), (4, 0)),
            later.path((9, 9), (0, 0)),
            later.paint((2, 0), "."),
            later.paint((0, 1), "?"),
        )
        route, outside, _, unknown = self.gridway.together(*calls, return_exceptions=True)
        self.assertEqual(route.cost, 4)
        self.assertEqual((outside.code, outside.pointer), ("out_of_bounds", "/start"))
        self.assertEqual((unknown.code, unknown.pointer), ("unknown_terrain", "/set/0/terrain"))

    def test_threads_share_a_map(self) -> None:
        with ThreadPoolExecutor(8) as threads:
            costs = threads.map(lambda index: self.level.path((0, 2), (index % 5, 2)).cost, range(100))
            self.assertEqual(list(costs), [0, 1, 2, 3, 4] * 20)

    def test_a_crowd_carries_its_memos_so_a_unit_goes_round_one_that_keeps_holding(self) -> None:
        crowd = self.gridway.upload(grid=[".....", ".###.", ".###.", "....."]).crowd()
        mob = crowd.add((1, 0), goal=(3, 0))
        crowd.add((2, 0), hold=True)
        for _ in range(30):
            crowd.step()
        self.assertEqual((mob.at, mob.status), ((3, 0), "arrived"))
        # The other is the test's own.
        self.assertLessEqual(self.server.metric("gridway_connections "), 2)

    def test_a_map_is_cloned_downloaded_listed_and_deleted(self) -> None:
        copy = self.level.clone(id="copy")
        copy.paint((0, 0), "#")
        self.assertEqual(copy.download()["grid"], ["#.#..", "..#..", "....."])
        self.level.delete()
        self.assertEqual([info["id"] for info in self.gridway.maps()], ["copy"])
        with self.assertRaisesRegex(ProblemError, "map_not_found"):
            self.gridway.map("yard").nearest((0, 0))

    def test_an_editors_file_is_uploaded_with_its_tileset_its_options_and_a_key(self) -> None:
        url, file, beside = Server(self, "--api-keys", "secret").url, MAPS / "cave.tmx", [MAPS / "rocks.tsx"]
        with Gridway(url, "wrong") as stranger, self.assertRaisesRegex(ProblemError, "unauthorized"):
            stranger.upload_file(file)
        gridway = self.enterContext(Gridway(url, "secret"))
        with self.assertRaises(ProblemError) as refusal:
            gridway.upload_file(file, beside=beside)
        self.assertIn("Ground", [choice["value"] for choice in refusal.exception.choices])
        info = gridway.upload_file(
            file, "cave", beside=beside, blocked_property=["solid"], costs={"0": 2, "1": None}, transparent=[1]
        ).info()
        self.assertEqual((info["id"], info["blocked_cells"]), ("cave", 2))
        self.assertEqual((info["costs"], info["transparent"]), ({"0": 2, "1": "blocked"}, [1]))
