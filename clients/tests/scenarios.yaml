# What every client must do, against the real binary. test_scenarios.py plays this in TypeScript, and in Python both
# plain and with asyncio.
#
# A scenario may have the server's `flags` and `store`, a `key`, a `proxy`, or two `replicas` on PostgreSQL behind a
# proxy that alternates between them. It starts with `gridway`, with `level` and with an empty `crowd` on it. The level
# has the id "yard". Unless the scenario has another `map`, it is this one, without diagonal steps:
#
#     ..#..
#     ..#..
#     .....
#
# | step          | meaning                                                                                          |
# |---------------|--------------------------------------------------------------------------------------------------|
# | call          | A method and its arguments, `with` options, `within` seconds, so many `times` at once. Its       |
# |               | result is kept `as` a name. It must succeed, and with what it `gives`, unless it `fails`.        |
# | together      | Calls in one turn.                                                                               |
# | start, finish | Makes `calls` and goes on; waits for them. `unfinished` asserts that they have not ended.        |
# | set, expect   | Writes a field; reads fields. `apart` asserts that some units are on different cells.            |
# | remove        | Takes a unit out of `crowd`.                                                                     |
# | repeat        | Plays `steps` so many times. Here and with `times`, `$i` counts from 0 and `$n` from 1.          |
# | server        | A method of `Server` in servers.py. `metric` reads one of the server's own.                      |
# | proxy_answers | The statuses that the next requests get. `requests` sums up those since it was last asked.       |
#
# `$unit.at` is that field's value. An expected object need not list every field.

# Answers

Each question has its answer, and one turn is one request with the edits first:
  proxy: true
  steps:
    - together:
        - {call: [level.path, [0, 0], [4, 0]], gives: {status: found, cost: 4, map_version: $level.version}}
        - {call: [level.paint, [2, 0, 1, 2], "."], gives: $level.version}
        - {call: [level.paint, [2, 1], "#"]}
        - {call: [level.reachable, [0, 0], 0], gives: [[0, 0, 0]]}
        - {call: [level.flow_field, [4, 0]], with: {area: [0, 0, 5, 1]}, gives: {directions: ["33330"]}}
        - {call: [level.matrix, [[0, 1]], [[4, 1]]], gives: [[6]]}
        - {call: [level.line_of_sight, [0, 1], [[1, 1], [4, 1]]], gives: [true, false]}
        - {call: [level.visible, [[0, 0]], 1], gives: [{area: [0, 0, 2, 2], rows: ["11", "11"]}]}
        - {call: [level.nearest, [4, 2]], within: 20, gives: [4, 2]}
        - {call: [level.check, [[[1, 1], [2, 1]]]], gives: [1]}
        - {call: [crowd.step]}
    - requests: {edits: 1, first: {edit: true, questions: 9}}

A path has every status and format:
  steps:
    - {call: [level.path, [0, 0], [2, 0]], gives: {status: no_path, reason: goal_blocked, cost: null, path: []}}
    - {call: [level.path, [0, 0], [2, 0]], with: {closest: true}, gives: {status: closest, path: [[0, 0], [1, 0]]}}
    - {call: [level.path, [0, 0], [4, 0]], with: {algorithm: astar, max_expanded: 1}, gives: {status: gave_up}}
    - {call: [level.path, [0, 0], [0, 2]], with: {format: digits}, gives: {digits: "55"}}
    - {call: [level.path, [0, 0], [0, 2]], with: {format: directions}, gives: {path: "55"}}
    - {call: [level.path, [0, 0], [0, 2]], with: {format: smooth}, gives: {length: 2}}
    - {call: [level.path, {x: 0, y: 0}, {x: 0, y: 2}], gives: {cost: 2}}

Turns, edges, jobs and rooms:
  steps:
    - {call: [level.path, [0, 0], [0, 2]], with: {movement_points: {per_turn: 1.5}}, gives: {turn_ends: [[0, 1], [0, 2]]}}
    - {call: [level.path, [0, 0], []], gives: {status: no_path, reason: unreachable}}
    - {call: [level.matrix, [[0, 0]], [[4, 0], [1, 1], [0, 1]]], with: {limit: 1}, gives: [[{goal_index: 2, cost: 1}]]}
    - {call: [level.regions], gives: {regions: [{cells: 13, bounds: [0, 0, 5, 3], touches_edge: true}]}}
    - {call: [level.regions], with: {obstacles: [[2, 2]], points: [[4, 0], [2, 0]]}, gives: {region_of: [0, null]}}
    - {call: [level.edit], with: {add_fences: [{from: [1, 2], to: [2, 2], terrain: "#"}]}}
    - {call: [crowd.add, [1, 2]], with: {goal: [2, 2], use_fences: false}, as: bat}
    - {call: [crowd.add, [4, 0]], with: {goal: [4, 1], transitions: [{cost: blocked}]}, as: statue}
    - {call: [crowd.step]}
    - expect: {bat.status: arrived, statue.status: no_path}

Several goals are a goal, for a path and in a crowd:
  steps:
    - {call: [level.path, [0, 0], [[4, 0], [0, 2]]], gives: {goal_index: 1}}
    - {call: [crowd.add, [0, 0]], with: {goal: [[4, 0], [0, 1]]}, as: one}
    - {call: [crowd.add, [4, 2]], with: {goals: [[0, 0], [4, 1]]}, as: other}
    - {call: [crowd.add, [1, 2]], as: third}
    - {set: crowd.defaults.goal, to: [[3, 0], [2, 2]]}
    - {call: [crowd.step]}
    - expect: {one.at: [0, 1], other.at: [4, 1], third.at: [2, 2]}
    - expect: {one.status: arrived, other.status: arrived, third.status: arrived}

A map is cloned, downloaded, listed and deleted:
  steps:
    - {call: [level.clone], with: {id: copy}, as: copy}
    - together:
        - {call: [copy.download], gives: {grid: ["#.#..", "..#..", "....."]}}
        - {call: [copy.paint, [0, 0], "#"]}
    - {call: [level.delete]}
    - {call: [gridway.maps], gives: [{id: copy}]}
    - {call: [level.nearest, [0, 0]], fails: {name: ProblemError, status: 404, code: map_not_found}}

An editor's file is uploaded with its tileset, its options and a key:
  flags: --api-keys secret
  key: "secret\n"
  steps:
    - call: [gridway.upload_file, maps/cave.tmx]
      with: {beside: [maps/rocks.tsx]}
      fails: {code: import_rule_needed, choices: {like: Ground}}
    - call: [gridway.upload_file, maps/cave.tmx]
      with: {id: cave, beside: [maps/rocks.tsx], blocked_property: [solid], costs: {"0": 2, "1": null}, transparent: [1]}
      as: cave
    - {call: [cave.info], gives: {id: cave, blocked_cells: 2, costs: {"0": 2, "1": blocked}, transparent: [1]}}

A file is uploaded with floors and transitions:
  steps:
    - call: [gridway.upload_file, maps/cave.tmx]
      with:
        beside: [maps/rocks.tsx]
        blocked_property: [solid]
        floors: [[0, 0, 1, 3], [2, 0, 1, 3]]
        transitions: [{from: [0], to: [0], cost: 2}]
      as: cave
    - {call: [cave.matrix, [[0, 0]], [[0, 2], [2, 2]]], gives: [[4, null]]}

A wrong key is refused:
  flags: --api-keys secret
  key: wrong
  map: null
  steps:
    - {call: [gridway.maps], fails: {status: 401, code: unauthorized}}

Files beside a map keep their folders:
  steps:
    - call: [gridway.upload_file, maps/border.tmx]
      with: {beside: [maps/field/tiles.tsx, maps/cave/tiles.tsx], blocked_property: [solid]}
      as: border
    - {call: [border.line_of_sight, [0, 0], [[3, 0]]], gives: [false]}
    - {call: [border.matrix, [[0, 0], [3, 0]], [[0, 0], [1, 0], [2, 0], [3, 0]]], gives: [[0, null, null, null], [null, null, null, 0]]}

A number that is not finite is refused, unless it means no limit:
  steps:
    - {call: [level.edit], with: {costs: {".": .nan}}, fails: {code: invalid_field, pointer: /costs/.}}
    - {call: [level.edit], with: {costs: {".": -.inf}}, fails: {code: invalid_field, pointer: /costs/.}}
    - {call: [gridway.upload], with: {grid: ["~"], costs: {"~": .nan}}, fails: {pointer: /costs/~0}}
    - {call: [gridway.upload_file, maps/cave.tmx], with: {costs: {"0": .nan}}, fails: {pointer: /costs/0}}
    - {call: [level.path, [0, 0], [4, 0]], with: {range: .inf}, fails: {pointer: /range}}
    - {call: [level.path, [0, 0], [4, 0]], with: {max_cost: .inf}, gives: {cost: 8}}
    - {call: [level.path, [0, 0], [4, 0]], with: {costs: {".": .inf}}, gives: {status: no_path}}

# Crowds

A crowd passes head-on through a gap, on one connection:
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [4, 0]}, as: a}
    - {call: [crowd.add, [4, 0]], with: {goal: [0, 0]}, as: b}
    - {call: [crowd.add, [0, 1]], with: {goal: [4, 1]}, as: c}
    - {call: [crowd.add, [4, 1]], with: {goal: [0, 1]}, as: d}
    - {repeat: 60, steps: [{call: [crowd.step]}, {apart: [a, b, c, d]}]}
    - expect: {a.at: [4, 0], b.at: [0, 0], c.at: [4, 1], d.at: [0, 1], a.status: arrived}
    # The other is the test's own.
    - {metric: ["gridway_connections "], is: {at_most: 2}}

A crowd carries its memos, so a unit goes round one that keeps holding:
  map: {grid: [".....", ".###.", ".###.", "....."]}
  steps:
    - {call: [crowd.add, [1, 0]], with: {goal: [3, 0]}, as: mob}
    - {call: [crowd.add, [2, 0]], with: {hold: true}}
    - {repeat: 30, steps: [{call: [crowd.step]}]}
    - expect: {mob.at: [3, 0], mob.status: arrived}

A unit has real fields and the game's own data, and refuses a misspelt field:
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [0, 2], data: {id: 7}}, as: mob}
    - {set: mob.hold, to: true}
    - {call: [crowd.step]}
    - expect: {mob.at: [0, 0], mob.hold: true, mob.data: {id: 7}, mob.error: null}
    - {set: mob.hold, to: false}
    - {set: mob.data, to: 8}
    - expect: {mob.status: moving}
    - {set: mob.hlod, to: true, fails: {message: {like: hlod}}}
    - {call: [crowd.add, [1, 1]], with: {rnage: 1}, fails: {name: TypeError, message: {like: rnage}}}
    - {call: [crowd.step]}
    - expect: {mob.at: [0, 1], mob.path: [[0, 0], [0, 1]], mob.data: 8}

A unit that has arrived is moving once it wants something else:
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [0, 1]}, as: mob}
    - {call: [crowd.add, [4, 0]], as: follower}
    - {set: crowd.defaults.goal, to: [4, 1]}
    - {call: [crowd.step]}
    - {set: mob.goal, to: [0, 1]}
    - {set: mob.at, to: [0, 1]}
    - expect: {mob.status: arrived, follower.status: arrived}
    - {set: crowd.defaults.goal, to: [4, 2]}
    - expect: {mob.status: arrived, follower.status: moving}
    - {set: mob.goal, to: [0, 2]}
    - expect: {mob.status: moving}
    - {call: [crowd.step]}
    - expect: {mob.status: arrived, follower.status: arrived}
    - {set: mob.min_range, to: 2}
    - {set: follower.at, to: [3, 0]}
    - expect: {mob.status: moving, follower.status: moving}

What the game sets during a step is kept:
  map: {grid: ["....", "####", "....", "...."], diagonal: never}
  steps:
    - {call: [crowd.add, [1, 0]], with: {goal: [3, 0]}, as: leader}
    - {call: [crowd.add, [0, 0]], with: {goal: [2, 0]}, as: follower}
    - {call: [crowd.add, [0, 2]], with: {goal: [1, 2]}, as: redirected}
    - {call: [crowd.add, [0, 3]], with: {goal: [1, 3]}, as: teleported}
    - server: freeze
    - {start: step, calls: [{call: [crowd.step]}]}
    - {set: leader.at, to: [1, 0]}
    - {set: redirected.goal, to: [3, 2]}
    - {set: teleported.at, to: [3, 3]}
    - server: thaw
    - finish: step
    - expect: {leader.at: [2, 0], follower.at: [1, 0], redirected.at: [1, 2], teleported.at: [3, 3]}
    - expect: {redirected.status: moving, teleported.status: moving}

Steps that overlap are all made:
  map: {grid: ["........"]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [7, 0]}, as: mob}
    - {call: [crowd.step], times: 2}
    - expect: {mob.at: [2, 0]}
    - server: freeze
    - {start: first, calls: [{call: [crowd.step]}]}
    - {start: second, calls: [{call: [crowd.step], with: {steps: 2}}]}
    - server: thaw
    - finish: first
    - finish: second
    - expect: {mob.at: [5, 0], mob.path: [[3, 0], [4, 0], [5, 0]]}

A bad unit fails alone, keeps its cells, and walks on once it is mended:
  map: {width: 8, height: 8, diagonal: never}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [7, 0]}, as: good}
    - {call: [crowd.add, [2, 0]], with: {goal: [99, 0], size: 2}, as: astray}
    - {call: [crowd.add, ["0", "4"]], with: {goal: [7, 4]}, as: text}
    - {call: [crowd.add, [0, 5]], with: {goal: [7, "5"]}, as: text_goal}
    - {call: [crowd.add, [0, 6]], with: {goal: [7, 6], range: .nan}, as: nan}
    - {call: [crowd.add, [0, 7]], with: {goal: [7, 7], profile: nobody}, as: stranger}
    - {call: [crowd.add, [-1, 3]], with: {goal: [99, 3]}, as: outside}
    - {call: [crowd.add, [4, 1]], with: {goal: [3, 1]}, as: intruder}
    - together: [{call: [level.paint, [7, 2], 1]}, {call: [crowd.step]}]
    - expect: {good.at: [1, 0], good.status: moving, good.error: null, intruder.at: [4, 1]}
    - expect: {astray.at: [2, 0], astray.status: error, astray.error: {code: out_of_bounds, pointer: /goal}}
    - expect: {text.status: error, text.error: {code: invalid_field, pointer: {like: ^/at}}}
    - expect: {text_goal.at: [0, 5], text_goal.error: {pointer: {like: ^/goal}}, nan.error: {pointer: /range}}
    - expect: {stranger.at: [0, 7], stranger.error: {pointer: /profile}, outside.status: error, nan.status: error}
    - {set: text.at, to: [0, 4]}
    - {set: text_goal.goal, to: [7, 5]}
    - expect: {text.status: moving, text_goal.status: moving}
    - {call: [crowd.step]}
    - expect: {text.at: [1, 4], text.error: null, text_goal.at: [1, 5], astray.at: [2, 0], astray.status: error}

Many bad units cost a few requests:
  map: {width: 200, height: 3}
  proxy: true
  steps:
    - {call: [crowd.add, [$i, 0]], with: {goal: [$i, 99]}, times: 150}
    - {call: [crowd.add, [0, 2]], with: {goal: [9, 2]}, as: good}
    - {call: [crowd.step]}
    - requests: {count: {at_most: 4}}
    - {call: [crowd.step]}
    - requests: {count: {at_most: 3}}
    - expect: {good.at: [2, 2]}

A unit is drawn evenly along steps that last many ticks, or start in mid-tick:
  map: {grid: [".....", "#####", "....."]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [2, 0], speed: 0.4}, as: slow}
    - {call: [crowd.add, [0, 2]], with: {goal: [2, 2]}, as: plain}
    - {call: [slow.position, 0.5], gives: [0, 0]}
    - {call: [crowd.step]}
    - expect: {slow.at: [1, 0], slow.path: [[0, 0], [1, 0]]}
    - {call: [slow.position, 0], gives: [0, 0]}
    - {call: [slow.position, 0.625], gives: [0.25, 0]}
    - {call: [plain.position, 0.25], gives: [0.25, 2]}
    # A late answer does not halt a step that is known.
    - {call: [slow.position, 1.875], gives: [0.75, 0]}
    - {call: [slow.position, 9], gives: [1, 0]}
    - {call: [crowd.step]}
    - expect: {slow.path: [[1, 0], [1, 0]]}
    - {call: [slow.position, 0.25], gives: [0.5, 0]}
    - {call: [crowd.step]}
    - expect: {slow.at: [2, 0], slow.status: moving, plain.status: arrived}
    - {call: [slow.position, 0.1875], gives: [0.875, 0]}
    - {call: [slow.position, 0.8125], gives: [1.125, 0]}
    - {call: [plain.position, 0], gives: [2, 2]}
    - {set: slow.at, to: [4, 0]}
    - {call: [slow.position, 0.5], gives: [4, 0]}
    - {call: [crowd.step]}
    - {call: [slow.position, 0.625], gives: [3.75, 0]}

A unit is drawn through all the ticks of a longer call:
  map: {grid: ["......"]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [5, 0], speed: 0.4}, as: mob}
    - {call: [crowd.step], with: {steps: 4}}
    - expect: {mob.path: [[0, 0], [1, 0], [1, 0], [2, 0], [2, 0]]}
    - {call: [mob.position, 1.25], gives: [0.5, 0]}
    - {call: [mob.position, 3.75], gives: [1.5, 0]}
    - {call: [crowd.step], with: {steps: 4}}
    - expect: {mob.path: [[2, 0], [2, 0], [3, 0], [3, 0], [4, 0]]}
    - {call: [mob.position, 0.375], gives: [1.75, 0]}
    - {call: [mob.position, 2.25], gives: [2.5, 0]}

A unit is drawn over a seam, and at either end of a link:
  map: {grid: [".#...", "#####", ".###."], wrap: x, fences: [{from: [0, 2], to: [4, 2]}], links: [{from: [2, 0], to: [0, 2], cost: 1}]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [4, 0]}, as: sailor}
    - {call: [crowd.add, [2, 0]], with: {goal: [0, 2]}, as: climber}
    - {call: [crowd.step]}
    - {call: [sailor.position, 0.25], gives: [-0.25, 0]}
    - {call: [sailor.position, 0.75], gives: [4.25, 0]}
    - {call: [climber.position, 0.25], gives: [2, 0]}
    - {call: [climber.position, 0.75], gives: [0, 2]}

A blocked unit names the unit before it, while others come and go:
  map: {grid: [".....", "#####", "....."]}
  steps:
    - {call: [crowd.add, [0, 2]], as: bystander}
    - {call: [crowd.add, [2, 0]], with: {team: red, data: guard}, as: guard}
    - {call: [crowd.add, [0, 0]], with: {team: blue, goal: [4, 0]}, as: raider}
    - {call: [crowd.step], with: {steps: 20}}
    - expect: {raider.at: [1, 0], raider.status: blocked, raider.blocked_by.data: guard, guard.blocked_by: null}
    - remove: bystander
    - expect: {raider.blocked_by.data: guard}
    - {call: [crowd.step]}
    - expect: {raider.blocked_by.data: guard}
    - {set: raider.solid, to: false}
    - {call: [crowd.step], with: {steps: 5}}
    - expect: {raider.at: [4, 0], raider.status: arrived, raider.blocked_by: null, guard.at: [2, 0]}

A unit is held, or as close as it can get, and its own fields win over the defaults:
  map: {grid: ["..#.", "####", "~~~~"], costs: {".": 1, "~": 4, "#": blocked}}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [3, 0], hold: false, yields: false}, as: cut_off}
    - {call: [crowd.add, [0, 2]], with: {goal: [3, 2], speed: 0.5, terrain_slows: false}, as: wader}
    - {set: crowd.defaults.hold, to: true}
    - {call: [crowd.step]}
    - expect: {cut_off.status: no_path, wader.status: held}
    - {set: cut_off.closest, to: true}
    - {set: wader.hold, to: false}
    - expect: {cut_off.status: moving, wader.status: moving}
    - {call: [crowd.step], with: {steps: 7}}
    - expect: {cut_off.at: [1, 0], cut_off.status: closest, wader.status: arrived}

Each unit keeps its own goal, speed and memo while others come and go:
  map: {grid: [".....", "#####", ".....", "#####", "....."]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [4, 0], speed: 0.5, team: red}, as: first}
    - {call: [crowd.add, [0, 2]], with: {goal: [4, 2], speed: 0.25}, as: second}
    - {call: [crowd.step]}
    - remove: first
    - {call: [crowd.add, [0, 4]], with: {goal: [4, 4]}, as: third}
    - {call: [crowd.step], with: {steps: 3}}
    - expect: {first.at: [1, 0], second.at: [1, 2], third.at: [3, 4]}
    - {call: [second.position, 2], gives: [0.75, 2]}
    # A copy with the memo of a unit in mid-step waits for the end of that step, and one with a bad memo is ready.
    - {call: [crowd.add, $first.at], with: {goal: [4, 0], speed: 0.5, team: red}, as: loaded}
    - {set: loaded.memo, to: $first.memo}
    - {call: [crowd.step]}
    - expect: {loaded.at: [1, 0], second.at: [2, 2]}
    - {set: second.memo, to: 'a,"b'}
    - {call: [crowd.step]}
    - expect: {loaded.at: [2, 0], second.at: [3, 2]}

A unit with a bad speed, team or size fails alone:
  map: {width: 8, height: 8, diagonal: never}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [7, 0], speed: 1}, as: good}
    - {call: [crowd.add, [0, 2]], with: {goal: [7, 2], speed: 0}, as: still}
    - {call: [crowd.add, [0, 4]], with: {goal: [7, 4], team: [1]}, as: listed}
    - {call: [crowd.add, [0, 6]], with: {goal: [7, 6], size: 99}, as: giant}
    - {call: [crowd.add, [4.5, 6]], as: between}
    - {call: [crowd.step], times: 2}
    - expect: {good.at: [2, 0], still.error: {pointer: /speed}, listed.error: {pointer: /team}, listed.at: [0, 4]}
    - expect: {giant.error: {pointer: /size}, between.error: {pointer: {like: ^/at}}, between.status: error}
    - {set: still.speed, to: 1}
    - {set: listed.team, to: red}
    - {call: [crowd.step]}
    - expect: {still.at: [1, 2], listed.at: [1, 4], listed.error: null, giant.status: error}

A fault of the whole step fails the step:
  steps:
    - {call: [crowd.add, [0, 0]], as: mob}
    - {call: [crowd.step], with: {steps: 1000}, fails: {pointer: /steps}}
    - {set: crowd.defaults.goal, to: [99, 0]}
    - {call: [crowd.step], fails: {code: out_of_bounds, pointer: /defaults/goal}}
    - expect: {mob.at: [0, 0], mob.error: null}

# Calls that travel together

A bad question or edit fails alone, and points at its own field:
  steps:
    - together:
        - {call: [level.path, [0, 0], [4, 0]], gives: {cost: 4}}
        - {call: [level.path, [9, 9], [0, 0]], fails: {name: ProblemError, code: out_of_bounds, pointer: /start}}
        - {call: [level.paint, [2, 0], "."]}
        - {call: [level.paint, [0, 1], "?"], fails: {code: unknown_terrain, pointer: /set/0/terrain}}
        - {call: [level.paint, [0, 2], "#"]}
    - {call: [level.download], gives: {grid: [".....", "..#..", "#...."]}}

Edits keep their order:
  steps:
    - together:
        - {call: [level.edit], with: {costs: {"~": 2}}}
        - {call: [level.paint, [1, 0], "~"]}
        - {call: [level.edit], with: {costs: {"~": 3}}}
        - {call: [level.paint, [0, 1], "#"]}
        - {call: [level.paint, [0, 1], "."]}
        - {call: [level.path, [0, 0], [1, 0]], gives: {cost: 3}}
        - {call: [level.info], gives: {blocked_cells: 2}}

More calls than a tick may have all succeed, and so does their edit:
  steps:
    - together:
        - {call: [level.paint, [2, 0], "."]}
        - {call: [level.path, [0, 0], [4, 0]], times: 10001, gives: {cost: 4}}

Calls are split at the limits of a server that has low ones:
  flags: --max-batch 8 --max-answer-cells 30 --max-body-mb 1
  steps:
    - together:
        - {call: [level.paint, [2, 0], "."], times: 20}
        - {call: [level.path, [0, 0], [4, 0]], times: 30, gives: {cost: 4}}
        - {call: [level.line_of_sight, [0, 0], {list_of: [4, 0], length: 5}], times: 4}
        - {call: [level.line_of_sight, [0, 0], {list_of: [4, 0], length: 9}], fails: {code: too_large, pointer: /to}}
        - {call: [level.check, [{list_of: [0, 0], length: 200000}]], fails: {code: too_large}}

Calls with more different costs than a tick may have all succeed:
  steps:
    - together:
        - {call: [level.paint, [2, 0], "."]}
        - {call: [level.path, [0, 0], [1, 0]], with: {costs: {".": $n}}, times: 40, gives: {cost: $n}}

Paths send the options that they share once:
  proxy: true
  steps:
    - together:
        - call: [level.path, [0, 0], [1, 0]]
          with: {penalties: {list_of: {area: [1, 0], cost: 1}, length: 7000}, max_steps: $n}
          times: 100
          gives: {cost: 7001, map_version: $level.version}
    - requests: {count: 1, length: {at_most: 200000}}

Paths that share options fail alone:
  steps:
    - together:
        - {call: [level.path, [0, 0], [1, 0]], with: &crowded {obstacles: {list_of: [4, 2], length: 99}}, gives: {cost: 1}}
        - {call: [level.path, [9, 9], [1, 0]], with: *crowded, fails: {code: out_of_bounds, pointer: /start}}
        - {call: [level.path, [0, 0], [4, 2]], with: *crowded, gives: {status: no_path}}
        - {call: [level.path, [0, 0], [4, 2]], gives: {status: found}}
        - call: [level.path, [0, 0], [1, 0]]
          with: {penalties: {list_of: {area: [1, 0], cost: -1}, length: 99}}
          times: 2
          fails: {pointer: /penalties/0/cost}

Questions that together pass the body limit all succeed:
  flags: --max-body-mb 1
  steps:
    - together:
        - {call: [level.paint, [2, 0], "."]}
        - {call: [level.reachable, [0, 0], 0], with: {obstacles: {list_of: [4, 2], length: 9000}}, times: 25}

Calls are split for a proxy that finds them too long:
  proxy: true
  steps:
    - proxy_answers: [413, 413]
    - {call: [level.path, [0, 0], [4, 0]], times: 8, gives: {cost: 8}}

A slow question that travels with an edit does not hold up later ticks:
  flags: --timeout-ms 60000 --workers 2
  map: {width: 2048, height: 2048}
  steps:
    - start: slow
      calls:
        - {call: [level.paint, [1, 0], 1]}
        - call: [level.path, [0, 0], [2047, 2047]]
          with: {algorithm: dijkstra, format: none}
          gives: {status: found}
    - together: [{call: [level.paint, [0, 2], 1]}, {call: [level.line_of_sight, [0, 0], [[2, 0], [0, 3]]], gives: [false, false]}]
    - unfinished: slow
    - finish: slow

# Servers that fail

Two replicas never miss the client's own writes:
  replicas: 2
  steps:
    - {call: [gridway.map, yard], as: twin}
    - repeat: 10
      steps:
        - {call: [level.edit], with: {costs: {".": $n}}}
        - {call: [level.info], gives: {costs: {".": $n}}}
        - {call: [level.edit], with: {costs: {"#": $n}}}
        - {call: [level.download], gives: {costs: {"#": $n}}}
    - repeat: 10
      steps:
        - {call: [level.edit], with: {costs: {".": $n}}}
        - {call: [twin.path, [0, 0], [1, 0]], gives: {cost: $n}}
    - {call: [level.delete]}
    - {call: [level.nearest, [0, 0]], fails: {code: map_not_found}}

A game on two replicas goes on while one is down:
  replicas: 2
  map: {grid: ["............"]}
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [11, 0]}, as: mob}
    - &ticks {repeat: 3, steps: [{together: [{call: [level.paint, [11, 0], "."]}, {call: [crowd.step]}]}]}
    - server: kill
    - {repeat: 3, steps: [{call: [crowd.step]}]}
    - server: launch
    - *ticks
    - expect: {mob.at: [9, 0]}

A game goes on through a restart:
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [4, 0]}, as: mob}
    - together: [{call: [level.paint, [2, 0], "."]}, {call: [crowd.step]}]
    - server: restart
    - together: [{call: [level.paint, [0, 2], "#"]}, {call: [crowd.step]}]
    - server: kill
    - {call: [level.nearest, [0, 0]], within: 0.2, fails: {name: {like: ^(Unreachable|Deadline)Error$}}}
    # An edit that could not be sent is safe to try again.
    - {start: tick, calls: [{call: [level.paint, [1, 2], "#"]}, {call: [crowd.step]}]}
    - server: launch
    - finish: tick
    - expect: {mob.at: [3, 0]}
    - server: restart
    - {call: [gridway.upload], with: {grid: ["."]}}

After a restore the game learns that the map went back, and goes on:
  steps:
    - server: back_up
    - {call: [level.paint, [2, 0], "."]}
    - server: restore
    - together:
        - {call: [level.paint, [0, 2], "#"], fails: {name: RollbackError, code: version_not_reached}}
        - {call: [level.path, [0, 0], [4, 0]], fails: {name: RollbackError}}
    - {call: [level.path, [0, 0], [4, 0]], gives: {cost: 8}}
    - {call: [level.info], gives: {blocked_cells: 2}}
    - together: [{call: [level.paint, [2, 0], "."]}, {call: [level.path, [0, 0], [4, 0]], gives: {cost: 4}}]
    - server: restore
    - {call: [level.download], fails: {name: RollbackError}}
    - {call: [level.download], gives: {grid: ["..#..", "..#..", "....."]}}

After a restart of the memory store the game uploads again, and its old objects go on:
  store: memory
  steps:
    - {call: [crowd.add, [0, 0]], with: {goal: [4, 0]}, as: mob}
    - {repeat: 3, steps: [{call: [level.paint, [2, 0], "."]}]}
    - server: restart
    - {call: [crowd.step], fails: {code: map_not_found}}
    - {call: [gridway.upload], with: {id: yard, grid: ["....."]}}
    - together: [{call: [level.paint, [4, 0], "."]}, {call: [crowd.step]}]
    - expect: {mob.at: [1, 0]}

A question's own min_version fails only that question:
  steps:
    - together:
        - call: [level.nearest, [0, 0]]
          with: {min_version: 9007199254740991}
          fails: {name: ProblemError, code: version_not_reached}
        - {call: [level.nearest, [0, 0]]}

After a crash in the middle of a request its question is repeated, and its writes are not:
  steps:
    - server: freeze
    - start: lost
      calls:
        - {call: [level.paint, [2, 0], "."], fails: {name: UnreachableError}}
        - {call: [level.path, [0, 0], [4, 0]], gives: {cost: 8}}
    - server: kill
    - server: launch
    - finish: lost
    - server: freeze
    - {start: lost, calls: [{call: [level.delete], fails: {name: UnreachableError}}]}
    - server: kill
    - server: launch
    - finish: lost
    - {call: [level.info], gives: {blocked_cells: 2}}

After a proxy's 502 or 504 a question is repeated, and an edit is not:
  proxy: true
  steps:
    - proxy_answers: [502, 504]
    - {call: [level.path, [0, 0], [4, 0]], gives: {cost: 8}}
    - proxy_answers: [504, 502]
    - {call: [level.info], gives: {id: yard}}
    - proxy_answers: [502]
    - together:
        - {call: [level.paint, [2, 0], "."], fails: {name: UnreachableError}}
        - {call: [level.path, [0, 0], [4, 0]], gives: {cost: 8}}
    - requests: {edits: 1}
    - proxy_answers: [200]
    - {call: [level.info], fails: {name: UnreachableError, message: {like: something other than gridway}}}

A write that is shed is retried if its deadline allows:
  flags: --buffer-mb 4
  steps:
    - server: fill_buffers
    - call: [gridway.upload]
      with: {grid: &large {list_of: {text_of: ".", length: 1200}, length: 1200}, deadline: 0.999}
      fails: {status: 503, code: overloaded}
    - {start: patient, calls: [{call: [gridway.upload], with: {grid: *large}, as: large}]}
    - server: free_buffers_after_two_refusals
    - finish: patient
    - {call: [large.info], gives: {width: 1200}}

A write is not retried after the store failed:
  proxy: true
  steps:
    - server: lock_store
    - {call: [level.paint, [2, 0], "."], fails: {code: store_unavailable}}
    - requests: {count: 1}

A question that gets a 503 within a tick is retried without the edit:
  flags: --timeout-ms 1
  map: {width: 1024, height: 1024}
  proxy: true
  steps:
    - together:
        - {call: [level.paint, [5, 5], 1]}
        - {call: [level.flow_field, [0, 0]], within: 1.9, fails: {code: overloaded}}
    - requests: {count: 3, edits: 1}

Each call ends at its own deadline, which may be infinite:
  steps:
    - server: freeze
    - start: patient
      calls:
        - {call: [level.path, [0, 0], [4, 0]], within: .inf, gives: {cost: 8}}
        - {call: [level.paint, [0, 2], "#"], within: 3000000}
        - {call: [level.info], within: .inf}
    - {call: [level.path, [0, 0], [4, 0]], within: 0.05, fails: {name: DeadlineError}}
    - {call: [level.info], within: 0.05, fails: {name: DeadlineError}}
    - server: thaw
    - finish: patient
