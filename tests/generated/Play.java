import java.util.List;
import java.util.Map;
import org.openapitools.client.*;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Plays a short game through the generated Java client. */
public class Play {
    public static void main(String[] args) throws Exception {
        var client = new ApiClient();
        client.updateBaseUri(System.getenv("GRIDWAY_URL"));
        var maps = new MapsApi(client);
        var paths = new PathsApi(client);

        var upload = new MapUpload().grid(List.of("..#.", "..#.", "....")).costs(Map.of(".", 2, "#", "blocked")).ttlSeconds(60L);
        var id = maps.createMap(MapsApi.APICreateMapRequest.newBuilder().mapUpload(upload).build()).getId();
        var edit = new MapEdit().addSetItem(new Paint().area(List.of(2, 0)).terrain("."));
        var info = maps.editMap(MapsApi.APIEditMapRequest.newBuilder().id(id).mapEdit(edit).build());
        System.out.println("blocked " + info.getBlockedCells());

        var query = new PathRequest().start(List.of(0, 0)).goal(List.of(3, 0));
        var path = paths.findPath(PathsApi.APIFindPathRequest.newBuilder().id(id).pathRequest(query).build());
        System.out.println("path " + path.getCost().intValue() + " " + path.getPath().get(3).get(0));

        var batch = new BatchRequest().defaults(new QueryFields().goal(List.of(3, 0)).format(PathFormat.DIGITS))
            .addQueriesItem(new QueryFields().start(List.of(0, 0))).addQueriesItem(new QueryFields().start(List.of(9, 9)));
        var results = paths.findPaths(PathsApi.APIFindPathsRequest.newBuilder().id(id).batchRequest(batch).build()).getResults();
        System.out.println("batch " + results.get(0).getDigits() + " " + results.get(1).getError().getStatus());

        var crowd = new MovesRequest().addUnitsItem(new UnitFields().at(List.of(0, 0)).goal(List.of(3, 0)));
        var moves = paths.moveCrowd(PathsApi.APIMoveCrowdRequest.newBuilder().id(id).movesRequest(crowd).build()).getMoves();
        System.out.println("move " + moves.get(0).getPath().get(1).get(0));

        // A field that is not set must not be sent: an empty `profiles` would delete the map's.
        for (var model : List.of(new MapUpload(), new MapEdit(), new Paint(), new Profile(), new QueryFields(), new UnitFields(),
                new FlowFieldRequest(), new TickBody())) {
            System.out.print(client.getObjectMapper().writeValueAsString(model).replace("{}", ""));
        }
    }
}
