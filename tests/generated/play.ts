// Plays a short game through the generated typescript-fetch client.

import { Configuration, MapsApi, PathsApi } from "./index";

async function play() {
  const configuration = new Configuration({ basePath: process.env.GRIDWAY_URL });
  const [maps, paths] = [new MapsApi(configuration), new PathsApi(configuration)];

  const mapUpload = { grid: ["..#.", "..#.", "...."], costs: { ".": 2, "#": "blocked" }, ttlSeconds: 60 };
  const { id } = await maps.createMap({ mapUpload });
  const info = await maps.editMap({ id, mapEdit: { set: [{ area: [2, 0], terrain: "." }] } });
  console.log("blocked", info.blockedCells);

  const path = await paths.findPath({ id, pathRequest: { start: [0, 0], goal: [3, 0] } });
  console.log("path", path.cost, path.path?.[3][0]);

  const queries = [{ start: [0, 0] }, { start: [9, 9] }];
  const defaults = { goal: [3, 0], format: "digits" as const };
  const { results } = await paths.findPaths({ id, batchRequest: { defaults, queries } });
  console.log("batch", results[0].digits, results[1].error?.status);

  const { moves } = await paths.moveCrowd({ id, movesRequest: { units: [{ at: [0, 0], goal: [3, 0] }] } });
  console.log("move", moves[0].path[1][0]);
}

void play();
