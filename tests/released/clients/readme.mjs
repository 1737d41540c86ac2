import { Gridway } from "gridway";

const gridway = new Gridway(); // GRIDWAY_URL and GRIDWAY_KEY, or new Gridway({ url, key })
const level = await gridway.upload({ grid: ["..#.", "..#.", "...."] });

const route = await level.path([0, 1], [3, 0]);
if (route.status === "found") console.log(`${route.steps} steps`); // 5 steps

const crowd = level.crowd();
const mob = crowd.add([0, 0], { goal: [3, 0] });
while (mob.status === "moving") {
  // One request: the door opens, the crowd steps, and the mob looks ahead.
  await Promise.all([level.paint([2, 0], "."), crowd.step(), level.lineOfSight(mob.at, [[3, 0]])]);
}
console.log(`${mob.status} at ${mob.at}`); // arrived at 3,0
