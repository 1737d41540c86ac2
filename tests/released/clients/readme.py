from gridway import Gridway

gridway = Gridway()  # GRIDWAY_URL and GRIDWAY_KEY, or Gridway(url, key)
level = gridway.upload(grid=["..#.", "..#.", "...."])

route = level.path((0, 1), (3, 0))
if route.status == "found":
    print(route.steps, "steps")  # 5 steps

crowd = level.crowd()
mob = crowd.add((0, 0), goal=(3, 0))
while mob.status == "moving":
    # One request: the door opens, and the crowd steps.
    gridway.together(level.later.paint((2, 0), "."), crowd.later.step())
print(mob.status, "at", mob.at)  # arrived at (3, 0)
