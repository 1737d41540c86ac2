"""A game that was written against the first release. It must go on working, unchanged.

Needs Python 3.10 and a running gridway. GRIDWAY_URL and GRIDWAY_KEY say where it is and how to get in.
"""

import http.client
import json
import os
import time
from typing import Any
from urllib.parse import urlsplit

Point = list[int]

LEVEL = [
    "#############",
    "#.....#.....#",
    "#...........#",
    "#.....#.....#",
    "#.....#.....#",
    "#...........#",
    "#############",
]
DOOR: Point = [6, 2]
DOOR_SHUTS_AT_TICK = 3
PLAYER_WALK: list[Point] = [[8, 1], [9, 1], [10, 2]]
TICK_SECONDS = 0.05
MOST_TICKS = 60
ATTEMPTS = 5


class Gridway:
    """A client that keeps one connection open: a new one would cost more than a tick's searches."""

    def __init__(self, url: str, key: str | None) -> None:
        address = urlsplit(url)
        connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self.connection = connect(address.netloc, timeout=10)
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Sends a request, and sends it again after a 503 as Retry-After advises."""
        for attempts_left in reversed(range(ATTEMPTS)):
            self.connection.request(method, path, None if body is None else json.dumps(body).encode(), self.headers)
            response = self.connection.getresponse()
            answer = response.read()
            if response.status != 503 or not attempts_left:
                break
            time.sleep(float(response.getheader("Retry-After", "1")))
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {answer.decode()}")
        return json.loads(answer) if answer else None


def step_mobs(gridway: Gridway, level: dict[str, Any], mobs: list[Point], player: Point) -> int:
    """Moves each mob a step, with one batch for all. Returns how many already stood beside the player."""
    batch = {
        "defaults": {
            "goal": player,
            "range": 1,
            "closest": True,
            "max_steps": 1,
            "obstacles": [*mobs, player],
            # Any replica that answers has then seen our last edit.
            "min_version": level["version"],
        },
        "queries": [{"start": mob} for mob in mobs],
    }
    results = gridway.call("POST", f"/maps/{level['id']}/paths", batch)["results"]
    for index, result in enumerate(results):
        if result["status"] == "error":
            raise RuntimeError(result["error"]["detail"])
        # The paths were found side by side, so two mobs may want the same cell.
        if len(result["path"]) > 1 and result["path"][1] not in mobs:
            mobs[index] = result["path"][1]
    return sum(result["status"] == "found" and result["steps"] == 0 for result in results)


def main() -> None:
    gridway = Gridway(os.environ.get("GRIDWAY_URL", "http://127.0.0.1:8080"), os.environ.get("GRIDWAY_KEY"))
    # The expiry tidies up after a game that crashes.
    level = gridway.call("POST", "/maps", {"grid": LEVEL, "ttl_seconds": 600})
    mobs: list[Point] = [[1, 1], [1, 2], [1, 3]]
    for tick in range(MOST_TICKS):
        if tick == DOOR_SHUTS_AT_TICK:
            level = gridway.call("PATCH", f"/maps/{level['id']}", {"set": [{"area": DOOR, "terrain": "#"}]})
            print("the door shuts")
        player = PLAYER_WALK[min(tick, len(PLAYER_WALK) - 1)]
        if step_mobs(gridway, level, mobs, player) == len(mobs):
            gridway.call("DELETE", f"/maps/{level['id']}")
            print(f"surrounded after {tick} ticks")
            return
        print(f"tick {tick}: player {json.dumps(player)}, mobs {json.dumps(mobs)}")
        time.sleep(TICK_SECONDS)
    raise SystemExit("the player got away")


if __name__ == "__main__":
    main()
