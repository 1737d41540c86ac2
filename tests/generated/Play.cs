// Plays a short game through the generated C# client.

using System;
using Org.OpenAPITools.Api;
using Org.OpenAPITools.Model;

var url = Environment.GetEnvironmentVariable("GRIDWAY_URL");
var (maps, paths) = (new MapsApi(url), new PathsApi(url));

var costs = new System.Collections.Generic.Dictionary<string, object> { ["."] = 2, ["#"] = "blocked" };
var id = maps.CreateMap(new MapUpload(grid: ["..#.", "..#.", "...."], costs: costs, ttlSeconds: 60)).Id;
var info = maps.EditMap(id, new MapEdit(set: [new Paint(area: [2, 0], terrain: ".")]));
Console.WriteLine($"blocked {info.BlockedCells}");

var path = paths.FindPath(id, new PathRequest(start: [0, 0], goal: [3, 0]));
Console.WriteLine($"path {path.Cost} {path.Path[3][0]}");

var defaults = new QueryFields(goal: [3, 0], format: PathFormat.Digits);
var results = paths.FindPaths(id, new BatchRequest(defaults, [new(start: [0, 0]), new(start: [9, 9])])).Results;
Console.WriteLine($"batch {results[0].Digits} {results[1].Error.Status}");

var moves = paths.MoveCrowd(id, new MovesRequest(units: [new(at: [0, 0], goal: [3, 0])])).Moves;
Console.WriteLine($"move {moves[0].Path[1][0]}");

// A field that is not set must not be sent as a value: `use_links: false` would keep units off the stairs.
foreach (var model in new object[] { new MapUpload(), new MapEdit(), new QueryFields(), new UnitFields() })
    foreach (var field in Newtonsoft.Json.Linq.JObject.FromObject(model).Properties())
        if (field.Value.Type != Newtonsoft.Json.Linq.JTokenType.Null) Console.WriteLine(field);
