"""Plays a short game through the generated Python client."""

import os

import openapi_client as api

client = api.ApiClient(api.Configuration(host=os.environ["GRIDWAY_URL"]))
maps, paths = api.MapsApi(client), api.PathsApi(client)

id = maps.create_map(api.MapUpload(grid=["..#.", "..#.", "...."], costs={".": 2, "#": "blocked"}, ttl_seconds=60)).id
print("blocked", maps.edit_map(id, api.MapEdit(set=[api.Paint(area=[2, 0], terrain=".")])).blocked_cells)

path = paths.find_path(id, api.PathRequest(start=[0, 0], goal=[3, 0]))
print("path", path.cost, path.path[3][0])

defaults = api.QueryFields(goal=[3, 0], format=api.PathFormat.DIGITS)
queries = [api.QueryFields(start=[0, 0]), api.QueryFields(start=[9, 9])]
good, bad = paths.find_paths(id, api.BatchRequest(defaults=defaults, queries=queries)).results
print("batch", good.digits, bad.error.status)

[move] = paths.move_crowd(id, api.MovesRequest(units=[api.UnitFields(at=[0, 0], goal=[3, 0])])).moves
print("move", move.path[1][0])
