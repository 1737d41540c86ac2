openapi: 3.1.0
info:
  title: gridway
  description: |-
    Upload a grid once, then ask for exact cheapest paths on it.

    A point is `[x, y]`: x is the column and y the row. Bodies may have any `Content-Type`, and may be gzipped. An optional field may be `null`, and an enum's value may be in any letter case. An unknown or repeated field is refused. Every error is `application/problem+json`.

    Each field is described with one type, for the sake of generated clients, and its description names any other spelling. The examples are all about one map: upload the example of `PUT /maps/demo` first.
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
  version: 0.2.0
paths:
  /maps:
    get:
      tags:
      - maps
      summary: List maps
      operationId: list_maps
      parameters:
      - name: limit
        in: query
        description: Maps a page; 100 by default.
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000
          minimum: 1
      - name: after
        in: query
        description: Lists only ids that sort after this one.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of maps.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapList'
              example:
                maps:
                - blocked_cells: 2
                  diagonal: only_when_no_obstacles
                  diagonal_cost: 1.4142135623730951
                  expires_at: null
                  height: 3
                  id: demo
                  index: ready
                  origin:
                  - 0
                  - 0
                  size: 1
                  straight_cost: 1
                  topology: square
                  version: 6302541600000
                  width: 4
                  wrap: null
                next: null
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
    post:
      tags:
      - maps
      summary: Upload a map under a new id
      description: The body is JSON or a map file, told apart by its bytes.
      operationId: create_map
      parameters:
      - name: costs
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: diagonal
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Diagonal'
      - name: diagonal_cost
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: number
          maximum: 20000
          minimum: 0.001
      - name: floors
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: obstacles_stop_sight
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: boolean
      - name: opaque
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: size
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: integer
          maximum: 16
          minimum: 1
      - name: straight_cost
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: number
          maximum: 10000
          minimum: 0.001
      - name: topology
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Topology'
      - name: transitions
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: transparent
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: ttl_seconds
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: wrap
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Wrap'
      - name: format
        in: query
        description: The file's format, if its bytes do not tell.
        required: false
        schema:
          type: string
          enum:
          - json
          - movingai
          - csv
          - text
          - png
          - ldtk
          - tiled
      - name: threshold
        in: query
        description: 'PNG: a pixel darker than this is terrain 1; 128 if not given.'
        required: false
        schema:
          type: number
      - name: invert
        in: query
        description: 'PNG: swaps terrain 0 and 1.'
        required: false
        schema:
          type: boolean
      - name: colors
        in: query
        description: 'PNG: a pixel''s terrain is its colour, as `#rrggbb`.'
        required: false
        schema:
          type: boolean
      - name: alpha
        in: query
        description: 'PNG: `true` tells clear pixels from all others, and `false` lays them over white.'
        required: false
        schema:
          type: boolean
      - name: width
        in: query
        description: 'CSV and text: the file is one line, to be cut into rows of this many cells.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: first_line
        in: query
        description: 'CSV and text: the first line to read, counted from 1.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: last_line
        in: query
        description: 'CSV and text: the last line to read.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: level
        in: query
        description: 'LDtk: the level to read, if there are several, or `*` for all as one map.'
        required: false
        schema:
          type: string
      - name: layer
        in: query
        description: 'LDtk: the IntGrid layer to read, if there are several.'
        required: false
        schema:
          type: string
      - name: blocked_layer
        in: query
        description: 'Tiled: the tiles or shapes of this layer are walls.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: walkable_layer
        in: query
        description: 'Tiled: whatever no such layer covers is a wall.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_property
        in: query
        description: 'Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_class
        in: query
        description: 'Tiled: layers, tiles and objects of this class are walls.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_shapes
        in: query
        description: 'Tiled: tiles with collision shapes are walls.'
        required: false
        schema:
          type: boolean
      - name: walkable_property
        in: query
        description: 'Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: free_layer
        in: query
        description: 'Tiled: no rule blocks what this layer covers.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: ignore_class
        in: query
        description: 'Tiled: layers, tiles and objects of this class count as not there.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: terrain_property
        in: query
        description: 'Tiled: a cell''s terrain is this property of its topmost tile or shape.'
        required: false
        schema:
          type: string
      - name: terrain_class
        in: query
        description: 'Tiled: a cell''s terrain is the class of its topmost tile or shape.'
        required: false
        schema:
          type: boolean
      - name: terrain_tile
        in: query
        description: 'Tiled: a cell''s terrain is the id of its topmost tile, as `7` or `TILESET:7`.'
        required: false
        schema:
          type: boolean
      - name: terrain_set
        in: query
        description: 'Tiled: a cell''s terrain is the colour of its topmost tile in this terrain set.'
        required: false
        schema:
          type: string
      - name: cost_property
        in: query
        description: 'Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MapUpload'
          application/octet-stream:
            schema:
              type: string
              format: binary
              additionalProperties:
                $ref: '#/components/schemas/MapFiles'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/MapFiles'
        required: true
      responses:
        '201':
          description: The map, with its random id.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
            Location:
              schema:
                type: string
              description: The map's path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 2
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: null
                height: 3
                id: 7da9cd2bfd1deb59a375c1ff362c06d1
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541725000
                width: 4
                wrap: null
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '408':
          $ref: '#/components/responses/Problem408'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
  /maps/{id}:
    get:
      tags:
      - maps
      summary: Get a map's info
      operationId: get_map
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: min_version
        in: query
        description: The oldest version that may answer.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: If-None-Match
        in: header
        description: Gives 304 if the map still has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The map's info.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 2
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: null
                height: 3
                id: demo
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541600000
                width: 4
                wrap: null
        '304':
          description: The map is at that version.
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
    put:
      tags:
      - maps
      summary: Upload a map under an id of your own
      description: |-
        Replaces any map with that id, unless `If-None-Match: *` is sent. The body is JSON or a map file, told apart by its
        bytes.
      operationId: put_map
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: If-Match
        in: header
        description: Gives 412 unless the map has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if there is no such map.'
        required: false
        schema:
          type: string
      - name: costs
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: diagonal
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Diagonal'
      - name: diagonal_cost
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: number
          maximum: 20000
          minimum: 0.001
      - name: floors
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: obstacles_stop_sight
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: boolean
      - name: opaque
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: size
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: integer
          maximum: 16
          minimum: 1
      - name: straight_cost
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: number
          maximum: 10000
          minimum: 0.001
      - name: topology
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Topology'
      - name: transitions
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: transparent
        in: query
        description: As in a JSON body, and written as JSON.
        required: false
        schema:
          type: string
      - name: ttl_seconds
        in: query
        description: As in a JSON body.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: wrap
        in: query
        description: As in a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Wrap'
      - name: format
        in: query
        description: The file's format, if its bytes do not tell.
        required: false
        schema:
          type: string
          enum:
          - json
          - movingai
          - csv
          - text
          - png
          - ldtk
          - tiled
      - name: threshold
        in: query
        description: 'PNG: a pixel darker than this is terrain 1; 128 if not given.'
        required: false
        schema:
          type: number
      - name: invert
        in: query
        description: 'PNG: swaps terrain 0 and 1.'
        required: false
        schema:
          type: boolean
      - name: colors
        in: query
        description: 'PNG: a pixel''s terrain is its colour, as `#rrggbb`.'
        required: false
        schema:
          type: boolean
      - name: alpha
        in: query
        description: 'PNG: `true` tells clear pixels from all others, and `false` lays them over white.'
        required: false
        schema:
          type: boolean
      - name: width
        in: query
        description: 'CSV and text: the file is one line, to be cut into rows of this many cells.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: first_line
        in: query
        description: 'CSV and text: the first line to read, counted from 1.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: last_line
        in: query
        description: 'CSV and text: the last line to read.'
        required: false
        schema:
          type: integer
          minimum: 1
      - name: level
        in: query
        description: 'LDtk: the level to read, if there are several, or `*` for all as one map.'
        required: false
        schema:
          type: string
      - name: layer
        in: query
        description: 'LDtk: the IntGrid layer to read, if there are several.'
        required: false
        schema:
          type: string
      - name: blocked_layer
        in: query
        description: 'Tiled: the tiles or shapes of this layer are walls.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: walkable_layer
        in: query
        description: 'Tiled: whatever no such layer covers is a wall.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_property
        in: query
        description: 'Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_class
        in: query
        description: 'Tiled: layers, tiles and objects of this class are walls.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: blocked_shapes
        in: query
        description: 'Tiled: tiles with collision shapes are walls.'
        required: false
        schema:
          type: boolean
      - name: walkable_property
        in: query
        description: 'Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: free_layer
        in: query
        description: 'Tiled: no rule blocks what this layer covers.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: ignore_class
        in: query
        description: 'Tiled: layers, tiles and objects of this class count as not there.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: terrain_property
        in: query
        description: 'Tiled: a cell''s terrain is this property of its topmost tile or shape.'
        required: false
        schema:
          type: string
      - name: terrain_class
        in: query
        description: 'Tiled: a cell''s terrain is the class of its topmost tile or shape.'
        required: false
        schema:
          type: boolean
      - name: terrain_tile
        in: query
        description: 'Tiled: a cell''s terrain is the id of its topmost tile, as `7` or `TILESET:7`.'
        required: false
        schema:
          type: boolean
      - name: terrain_set
        in: query
        description: 'Tiled: a cell''s terrain is the colour of its topmost tile in this terrain set.'
        required: false
        schema:
          type: string
      - name: cost_property
        in: query
        description: 'Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MapUpload'
          application/octet-stream:
            schema:
              type: string
              format: binary
              additionalProperties:
                $ref: '#/components/schemas/MapFiles'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/MapFiles'
        required: true
      responses:
        '200':
          description: The map, which replaced another.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 2
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: null
                height: 3
                id: demo
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541725000
                width: 4
                wrap: null
        '201':
          description: The new map.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
            Location:
              schema:
                type: string
              description: The map's path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 2
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: null
                height: 3
                id: demo
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541725000
                width: 4
                wrap: null
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
    delete:
      tags:
      - maps
      summary: Delete a map
      operationId: delete_map
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: If-Match
        in: header
        description: Gives 412 unless the map has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if there is no such map.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '412':
          $ref: '#/components/responses/Problem412'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
    patch:
      tags:
      - maps
      summary: Edit a map
      description: The whole edit is applied, or none of it. `{}` renews the expiry and keeps the version.
      operationId: edit_map
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: If-Match
        in: header
        description: Gives 412 unless the map has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if there is no such map.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MapEdit'
        required: true
      responses:
        '200':
          description: The map as edited.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 1
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: null
                height: 3
                id: demo
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541725000
                width: 4
                wrap: null
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
  /maps/{id}/grid:
    get:
      tags:
      - maps
      summary: Download a map
      description: |-
        Uploading the answer makes the same map again. `grid` is rows of strings if the map came that way, and otherwise
        rows of values.
      operationId: get_grid
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: min_version
        in: query
        description: The oldest version that may answer.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: If-None-Match
        in: header
        description: Gives 304 if the map still has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The map as an upload body.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapUpload'
              example:
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                fences: []
                grid:
                - ..#.
                - .~#.
                - '....'
                height: 3
                links: []
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                width: 4
        '304':
          description: The map is at that version.
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/image.png:
    get:
      tags:
      - maps
      summary: See a map
      description: 'A grey square for each cell: blocked cells are black, the cheapest terrain is white, and each dearer one is darker.'
      operationId: get_image
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: scale
        in: query
        description: How many pixels a side of a cell takes; 1 by default.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 64
          minimum: 1
      - name: min_version
        in: query
        description: The oldest version that may answer.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: If-None-Match
        in: header
        description: Gives 304 if the map still has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The map under its own costs.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            image/png:
              schema:
                type: string
                format: binary
        '304':
          description: The map is at that version.
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/clones:
    post:
      tags:
      - maps
      summary: Clone a map
      description: The copy shares memory with its source until either is edited, and outlives it. `If-Match` is about the source.
      operationId: clone_map
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: If-Match
        in: header
        description: Gives 412 unless the map has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if there is no such map.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloneRequest'
      responses:
        '201':
          description: The copy.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
            Location:
              schema:
                type: string
              description: The map's path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapInfo'
              example:
                blocked_cells: 2
                costs:
                  '#': blocked
                  .: 1
                  '~': 3
                diagonal: only_when_no_obstacles
                diagonal_cost: 1.4142135623730951
                expires_at: 2026-01-01T13:00:00.000Z
                height: 3
                id: dungeon-17
                index: ready
                origin:
                - 0
                - 0
                profiles: {}
                size: 1
                straight_cost: 1
                topology: square
                version: 6302541725000
                width: 4
                wrap: null
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
  /maps/{id}/path:
    post:
      tags:
      - paths
      summary: Find a path
      description: No cheaper path exists, whichever algorithm runs. That there is no path is an answer, not an error.
      operationId: find_path
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PathRequest'
        required: true
      responses:
        '200':
          description: The path, or why there is none.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PathResult'
              example:
                cost: 6.41421356
                map_version: 6302541600000
                path:
                - - 0
                  - 0
                - - 0
                  - 1
                - - 1
                  - 2
                - - 2
                  - 2
                - - 3
                  - 2
                - - 3
                  - 1
                - - 3
                  - 0
                stats:
                  algorithm: astar
                  expanded: 9
                  generated: 10
                  search_us: 2.7
                status: found
                steps: 6
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/paths:
    post:
      tags:
      - paths
      summary: Find many paths
      description: |-
        Far cheaper than a request for each. A bad query gets an error in its place and spoils no other. When time runs
        out, finished results stand and the rest are `gave_up`.
      operationId: find_paths
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
        required: true
      responses:
        '200':
          description: A result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchResult'
              example:
                map_version: 6302541600000
                results:
                - cost: 6.41421356
                  map_version: 6302541600000
                  path:
                  - - 0
                    - 0
                  - - 0
                    - 1
                  - - 1
                    - 2
                  - - 3
                    - 2
                  - - 3
                    - 0
                  stats:
                    algorithm: astar
                    expanded: 9
                    generated: 10
                    search_us: 2.7
                  status: found
                  steps: 6
                - cost: 5
                  map_version: 6302541600000
                  path:
                  - - 0
                    - 2
                  - - 3
                    - 2
                  - - 3
                    - 0
                  stats:
                    algorithm: astar
                    expanded: 9
                    generated: 10
                    search_us: 2.6
                  status: found
                  steps: 5
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/trace:
    post:
      tags:
      - paths
      summary: Watch a search
      description: |-
        A path query whose answer also lists each expansion. Unless the query says otherwise, `algorithm` is `astar` and
        `max_expanded` is 10,000.
      operationId: trace_path
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PathRequest'
            example:
              goal:
              - 1
              - 0
              start:
              - 0
              - 0
        required: true
      responses:
        '200':
          description: The path and the trace.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TraceResult'
              example:
                cost: 1
                map_version: 6302541600000
                path:
                - - 0
                  - 0
                - - 1
                  - 0
                stats:
                  algorithm: astar
                  expanded: 2
                  generated: 4
                  search_us: 1.4
                status: found
                steps: 1
                trace:
                - at:
                  - 0
                  - 0
                  f: 1
                  g: 0
                  h: 1
                  improved: []
                  opened:
                  - at:
                    - 1
                    - 0
                    f: 1
                    g: 1
                    h: 0
                  - at:
                    - 0
                    - 1
                    f: 2.41421356
                    g: 1
                    h: 1.41421356
                  - at:
                    - 1
                    - 1
                    f: 5.24264068
                    g: 4.24264068
                    h: 1
                - at:
                  - 1
                  - 0
                  f: 1
                  g: 1
                  h: 0
                  improved: []
                  opened: []
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/moves:
    post:
      tags:
      - paths
      summary: Move a crowd
      description: |-
        Call it at each tick with all the units, apply the answer as it is, and send each unit's `memo` back next time. No
        two units overlap, swap places or cross. They queue at doors, pass each other, and gather around a goal that is full.
      operationId: move_crowd
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MovesRequest'
        required: true
      responses:
        '200':
          description: A move for each unit.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MovesResult'
              example:
                map_version: 6302541600000
                moves:
                - memo: N2Wo300t0AWn_DWGa00m0020z3
                  path:
                  - - 0
                    - 0
                  - - 0
                    - 1
                  status: moving
                  times:
                  - - 0
                    - 2.5
                - memo: 56aF300tWoa00e0020h1
                  path:
                  - - 0
                    - 1
                  - - 1
                    - 2
                  status: moving
                - memo: N5Jl300t000C00t0
                  path:
                  - - 3
                    - 2
                  - - 3
                    - 2
                  status: held
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/packed-moves:
    post:
      tags:
      - paths
      summary: Move a crowd, in a packed form
      description: |-
        The same as `/moves`, with flat lists in place of an object for each unit. For thousands of units it costs both
        sides far less. The clients use it by themselves.
      operationId: move_packed_crowd
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PackedMovesRequest'
        required: true
      responses:
        '200':
          description: The steps that begin, and each unit's state.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PackedMovesResult'
              example:
                blocked_by: []
                map_version: 6302541600000
                memos: N2Wo300t0AWn_DWGa00m0020z3,56aF300tWoa00e0020h1,N5Jl300t000C00t0
                status: mmh
                times:
                - 0
                - 2.5
                - 0
                - 1
                to:
                - 0
                - 1
                - 1
                - 2
                unit:
                - 0
                - 1
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/reachable:
    post:
      tags:
      - questions
      summary: Find a move range
      operationId: reachable
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReachableRequest'
        required: true
      responses:
        '200':
          description: Every position within the cost.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReachableResult'
              example:
                cells:
                - - 0
                  - 0
                  - 0
                - - 1
                  - 0
                  - 1
                - - 0
                  - 1
                  - 1
                - - 0
                  - 2
                  - 2
                - - 1
                  - 2
                  - 2.41421356
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/flow-field:
    post:
      tags:
      - questions
      summary: Make a flow field
      description: One search serves any number of units that head for the same goal.
      operationId: flow_field
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FlowFieldRequest'
        required: true
      responses:
        '200':
          description: The first step from each position.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FlowFieldResult'
              example:
                directions:
                - '56.0'
                - '45.1'
                - '3331'
                links: []
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/matrix:
    post:
      tags:
      - questions
      summary: Find the costs between starts and goals
      operationId: matrix
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MatrixRequest'
        required: true
      responses:
        '200':
          description: The least cost of each pair.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MatrixResult'
              example:
                costs:
                - - 6.41421356
                  - 4.41421356
                - - 5
                  - 3
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/line-of-sight:
    post:
      tags:
      - questions
      summary: Test lines of sight
      description: |-
        A line runs between the centres of two cells, whose own terrain does not matter. To see across water, list it in
        `transparent`.
      operationId: line_of_sight
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SightRequest'
        required: true
      responses:
        '200':
          description: Whether each line is clear.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SightResult'
              example:
                clear:
                - false
                - true
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/visible:
    post:
      tags:
      - questions
      summary: Find what units can see
      description: A cell is seen if it is within the radius and its line of sight is clear. One call serves a side's fog of war.
      operationId: visible
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VisibleRequest'
        required: true
      responses:
        '200':
          description: The cells seen from each point.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VisibleResult'
              example:
                map_version: 6302541600000
                views:
                - area:
                  - 0
                  - 0
                  - 3
                  - 3
                  rows:
                  - '111'
                  - '111'
                  - '110'
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/nearest:
    post:
      tags:
      - questions
      summary: Find the nearest free position
      description: Distance is measured in a straight line. Of equals, the first in reading order wins.
      operationId: nearest
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NearestRequest'
        required: true
      responses:
        '200':
          description: The position.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearestResult'
              example:
                at:
                - 1
                - 0
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/check:
    post:
      tags:
      - questions
      summary: Check held paths
      description: After an edit, this tells which units need a new path.
      operationId: check_paths
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CheckRequest'
        required: true
      responses:
        '200':
          description: Where each path breaks.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckResult'
              example:
                broken_at:
                - 2
                map_version: 6302541600000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/regions:
    post:
      tags:
      - questions
      summary: Find regions
      description: To get rooms, block the doors in `costs` and turn off `use_links`.
      operationId: regions
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegionsRequest'
        required: true
      responses:
        '200':
          description: The regions.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegionsResult'
              example:
                map_version: 6302541600000
                region_of:
                - 0
                - null
                regions:
                - bounds:
                  - 0
                  - 0
                  - 4
                  - 3
                  cells: 10
                  touches_edge: true
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - key: []
  /maps/{id}/tick:
    post:
      tags:
      - questions
      summary: Edit a map and ask about it in one call
      description: |-
        The edit is optional, and needs a key that may write. All requests are answered on the version that it makes. One
        that fails gets an error in its place and spoils no other. Once the edit is stored the answer is 200, whatever
        becomes of the requests. Every limit counts over the whole tick.
      operationId: tick
      parameters:
      - name: id
        in: path
        description: The map's id.
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        example: demo
      - name: If-Match
        in: header
        description: Gives 412 unless the map has this `ETag`, such as `"7"`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if there is no such map.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TickBody'
        required: true
      responses:
        '200':
          description: An answer for each request.
          headers:
            ETag:
              schema:
                type: string
              description: The map's version, in quotes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TickResult'
              example:
                answers:
                - path:
                    cost: 3
                    map_version: 6302541725000
                    path:
                    - - 0
                      - 0
                    - - 1
                      - 0
                    - - 2
                      - 0
                    - - 3
                      - 0
                    status: found
                    steps: 3
                - line_of_sight:
                    clear:
                    - true
                    map_version: 6302541725000
                map_version: 6302541725000
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '412':
          $ref: '#/components/responses/Problem412'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
        '507':
          $ref: '#/components/responses/Problem507'
      security:
      - {}
      - key: []
  /healthz:
    get:
      tags:
      - service
      summary: Is the process alive?
      description: It answers even during a shutdown, and needs no key.
      operationId: healthz
      responses:
        '200':
          description: The process lives.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
        '403':
          $ref: '#/components/responses/Problem403'
      security:
      - {}
  /readyz:
    get:
      tags:
      - service
      summary: Can it serve?
      description: |-
        503 from the moment a shutdown begins. It stays 200 while the store is down, as cached maps are still served. It
        needs no key.
      operationId: readyz
      responses:
        '200':
          description: It is ready for requests.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
        '403':
          $ref: '#/components/responses/Problem403'
        '503':
          description: It is shutting down.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /metrics:
    get:
      tags:
      - service
      summary: Read the metrics
      description: Requests, searches, queues, the cache and the store, for Prometheus. It takes either kind of key.
      operationId: metrics
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/Problem401'
        '403':
          $ref: '#/components/responses/Problem403'
        '422':
          $ref: '#/components/responses/Problem422'
      security:
      - {}
      - key: []
components:
  schemas:
    Algorithm:
      type: string
      description: All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free one costs the same, and no link, fence, transition or penalty is in play.
      enum:
      - auto
      - astar
      - dijkstra
      - jps
    Area:
      type: array
      items:
        type: integer
      description: One cell, written as a point is, or the rectangle `[x, y, width, height]`.
      examples:
      - - 3
        - 0
      - - 0
        - 0
        - 2
        - 2
      maxItems: 4
      minItems: 2
    BatchEntry:
      type: object
      description: The answer to one query of a batch, or only `status` and `error`.
      required:
      - status
      properties:
        status:
          type: string
          description: As for one path, or `error` if the query was refused.
          enum:
          - found
          - no_path
          - closest
          - gave_up
          - error
        reason:
          $ref: '#/components/schemas/Reason'
          description: Left out if `status` is `found`.
        path:
          $ref: '#/components/schemas/Path'
          description: Empty if there is no path, and left out with the formats `digits` and `none`.
        digits:
          type: string
          description: 'With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link.'
        cost:
          type:
          - number
          - 'null'
          format: double
          description: Null if there is no path.
        steps:
          type:
          - integer
          - 'null'
          format: int64
          description: Null if there is no path.
          minimum: 0
        length:
          type:
          - number
          - 'null'
          format: double
          description: 'With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.'
        goal_index:
          type: integer
          description: Which of `goals` the path leads to.
          minimum: 0
        turn_ends:
          type: array
          items:
            $ref: '#/components/schemas/Point'
          description: 'With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives.'
        map_version:
          type: integer
          format: int64
          description: The version of the map that was searched.
          minimum: 0
        stats:
          $ref: '#/components/schemas/Stats'
          description: 'Left out with `stats: false`.'
        error:
          $ref: '#/components/schemas/Problem'
    BatchRequest:
      type: object
      description: Path queries that are all answered on one version of the map.
      required:
      - queries
      properties:
        defaults:
          $ref: '#/components/schemas/QueryFields'
          description: |-
            Fills in what a query leaves out. A query's `obstacles` and `penalties` add to these, and its `costs` lie
            over these.
        queries:
          type: array
          items:
            $ref: '#/components/schemas/QueryFields'
      additionalProperties: false
      examples:
      - defaults:
          format: waypoints
          goal:
          - 3
          - 0
        queries:
        - start:
          - 0
          - 0
        - start:
          - 0
          - 2
    BatchResult:
      type: object
      description: One result for each query, in the same order.
      required:
      - map_version
      - results
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        results:
          type: array
          items:
            $ref: '#/components/schemas/BatchEntry'
    CheckFormat:
      type: string
      description: 'What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one direction. `smooth`: a straight line at any angle.'
      enum:
      - cells
      - waypoints
      - smooth
    CheckRequest:
      type: object
      description: Asks whether paths that units hold can still be walked.
      required:
      - paths
      properties:
        paths:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/Point'
        format:
          $ref: '#/components/schemas/CheckFormat'
          description: The `format` that the paths were asked for in.
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - paths:
        - - - 0
            - 0
          - - 1
            - 0
          - - 2
            - 0
    CheckResult:
      type: object
      required:
      - map_version
      - broken_at
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        broken_at:
          type: array
          items:
            type:
            - integer
            - 'null'
            minimum: 0
          description: For each path, the index of the first point that cannot be reached from the one before; null if all can.
    CloneRequest:
      type: object
      properties:
        id:
          type:
          - string
          - 'null'
          description: The copy's id, which must be free; a random one if not given.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$
        ttl_seconds:
          type:
          - integer
          - 'null'
          format: int64
          description: Deletes the copy this long after its last write or query. The source's expiry is not inherited.
          minimum: 0
      additionalProperties: false
      examples:
      - id: dungeon-17
        ttl_seconds: 3600
    Cost:
      description: From 0.01 to 10,000, or `"blocked"`.
      examples:
      - 3
    Costs:
      description: 'An object from terrain to the cost of entering it: 0.01 to 10,000, or `"blocked"` or null. The key `other` covers the terrains that no table names. With `"values"` in place of the object, each number is its own cost and 0 or less is blocked; `"values": true` in the object says so of those that it does not name.'
      examples:
      - '#': blocked
        .: 1
        '~': 3
    Diagonal:
      type: string
      description: 'When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they hold, or never.'
      enum:
      - only_when_no_obstacles
      - if_at_most_one_obstacle
      - always
      - never
    Ends:
      type: object
      description: 'Names a link or a fence. The one that was added may be sent back as it is: only its ends count.'
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Point'
        to:
          $ref: '#/components/schemas/Point'
        cost:
          type:
          - number
          - 'null'
          format: double
          description: Ignored.
        one_way:
          type:
          - boolean
          - 'null'
          description: Ignored.
        terrain:
          $ref: '#/components/schemas/Terrain'
          description: Ignored.
      additionalProperties: false
    Expansion:
      type: object
      description: One node taken from the open list. It becomes the parent of those in `opened` and `improved`.
      required:
      - at
      - g
      - h
      - f
      - opened
      - improved
      properties:
        at:
          $ref: '#/components/schemas/Point'
        g:
          type: number
          format: double
        h:
          type: number
          format: double
        f:
          type: number
          format: double
        opened:
          type: array
          items:
            $ref: '#/components/schemas/TraceNode'
          description: Nodes seen for the first time.
        improved:
          type: array
          items:
            $ref: '#/components/schemas/TraceNode'
          description: Open nodes to which this is a cheaper way.
    Fence:
      type: object
      description: A thin wall between two cells that share a side.
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Point'
        to:
          $ref: '#/components/schemas/Point'
        one_way:
          type:
          - boolean
          - 'null'
          description: Stops only the step from `from` to `to`.
        terrain:
          $ref: '#/components/schemas/Terrain'
          description: The fence is then a wall only for units that have this blocked. Others add its cost to a step across it.
      additionalProperties: false
    FlowFieldRequest:
      type: object
      description: Asks for the first step toward a goal from every position.
      properties:
        goal:
          $ref: '#/components/schemas/Area'
          description: Give this or `goals`.
        goals:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Each position heads for whichever is cheapest from there.
        range:
          type:
          - integer
          - 'null'
          format: int32
          description: A position this many cells from a goal has arrived.
          minimum: 0
        min_range:
          type:
          - integer
          - 'null'
          format: int32
          description: It must also be at least this far from every goal. Without `range`, the field leads away.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        area:
          $ref: '#/components/schemas/Area'
          description: The part of the map to answer for. Paths may still leave it.
        max_cost:
          type:
          - number
          - 'null'
          format: double
          description: Positions dearer than this get no direction.
          minimum: 0
        with_costs:
          type:
          - boolean
          - 'null'
          description: Adds `costs` to the answer.
        with_goal_index:
          type:
          - boolean
          - 'null'
          description: Adds `goal_indexes` to the answer.
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - goal:
        - 3
        - 0
    FlowFieldResult:
      type: object
      required:
      - map_version
      - directions
      - links
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        directions:
          type: array
          items:
            type: string
          description: |-
            A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a
            link; `.` for blocked or no path.
        links:
          type: array
          items:
            $ref: '#/components/schemas/LinkStep'
        costs:
          type: array
          items:
            type: array
            items:
              type:
              - number
              - 'null'
              format: double
          description: 'With `with_costs`: by row, the cost from each position to the goal, or null where there is no path.'
        goal_indexes:
          type: array
          items:
            type: array
            items:
              type:
              - integer
              - 'null'
              format: int32
              minimum: 0
          description: 'With `with_goal_index`: by row, the goal that each position''s directions lead to, or null.'
    Grid:
      type: array
      items: {}
      description: 'The rows, from the top: each a string with a character a cell, or each a list of terrains. An upload may also have one flat list of terrains, or one string, which `width` cuts into rows.'
      examples:
      - - ..#.
        - .~#.
      - - - 0
          - 1
        - - 0
          - 0
      minItems: 1
    Health:
      type: object
      required:
      - status
      properties:
        status:
          type: string
          example: ok
    ImportCause:
      type: object
      description: Why a map file was refused, for a program that words its own questions.
      required:
      - kind
      - finding
      properties:
        kind:
          type: string
          description: |-
            `empty_file`, `broken_file`, `not_a_map`, `missing_file`, `ambiguous_file`, `project_needed`, `option_needed`,
            `unmatched_option` or `costs_needed`. More may be added.
          example: missing_file
        finding:
          type: string
          description: What is wrong, for a person to read. Unlike `detail`, it names no parameter and gives no advice about requests.
        file:
          type: string
          description: The file beside the map that is at fault, as the map names it.
        options:
          type: array
          items:
            type: string
          description: The query parameters of which one would settle it, or the one that matched nothing.
        terrains:
          type: array
          items:
            $ref: '#/components/schemas/ImportTerrain'
          description: 'With `costs_needed`: all the terrains of the map, up to 1,000.'
    ImportChoice:
      type: object
      description: One way to say what to read from a map file.
      required:
      - option
      - value
      - count
      properties:
        option:
          type: string
          description: The query parameter. A `blocked_layer` value also serves for `walkable_layer`.
          example: blocked_layer
        value:
          type: string
          example: Walls
        count:
          type:
          - integer
          - 'null'
          format: int64
          description: The tiles and objects that it selects, or null for a level.
          minimum: 0
    ImportTerrain:
      type: object
      description: A terrain that a map file holds.
      required:
      - terrain
      properties:
        terrain:
          type: string
          description: Its key in `costs`.
        label:
          type: string
          description: What the editor calls it.
        cost:
          type: string
          description: 'A number as text, or `blocked`: the cost that the request gives it by name, or else its usual one.'
    IndexState:
      type: string
      description: Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, long paths come sooner.
      enum:
      - ready
      - building
      - none
    LastStep:
      type: string
      description: '`paid` (the default): a step that does not fit waits for the next turn, and one dearer than `per_turn` is impossible. `any`: whatever is left pays for any one step.'
      enum:
      - paid
      - any
    Link:
      type: object
      description: 'Stairs, a portal or a ledge: one step between any two cells.'
      required:
      - from
      - to
      - cost
      properties:
        from:
          $ref: '#/components/schemas/Point'
        to:
          $ref: '#/components/schemas/Point'
        cost:
          type: number
          format: double
          description: 'The whole cost of the step: 0, or from 0.001.'
          maximum: 1000000000
          minimum: 0
        one_way:
          type:
          - boolean
          - 'null'
          description: Leads only from `from` to `to`.
        terrain:
          $ref: '#/components/schemas/Terrain'
          description: Its cost multiplies the link's, and the link is shut to units that have it blocked.
      additionalProperties: false
    LinkStep:
      type: object
      description: The link to take from a position marked `L`.
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Point'
        to:
          $ref: '#/components/schemas/Point'
    MapEdit:
      type: object
      description: Changes to a map, applied whole or not at all. Removals come before additions.
      properties:
        set:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Paint'
          description: Applied in order.
        costs:
          $ref: '#/components/schemas/Costs'
          description: Merged into the map's, before `set`.
        profiles:
          $ref: '#/components/schemas/Profiles'
          description: Replaces all of the map's profiles.
        remove_links:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Ends'
        add_links:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Link'
          description: Each replaces any link with the same ends.
        remove_fences:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Ends'
        add_fences:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Fence'
          description: Each replaces any fence with the same ends.
        ttl_seconds:
          type:
          - integer
          - 'null'
          format: int64
          description: The map's new lifetime after its last write or query; 0 keeps it for good.
          minimum: 0
      additionalProperties: false
      examples:
      - set:
        - area:
          - 2
          - 0
          terrain: .
    MapFiles:
      type: object
      description: A map file, and in `files` those that it names, such as tilesets. These are matched by their file names, so their parts may have any other name too.
      required:
      - map
      properties:
        files:
          type: array
          items:
            type: string
            format: binary
        map:
          type: string
          format: binary
    MapInfo:
      type: object
      description: One version of a stored map, without its cells.
      required:
      - id
      - version
      - width
      - height
      - origin
      - topology
      - blocked_cells
      - diagonal
      - straight_cost
      - diagonal_cost
      - size
      - expires_at
      - index
      properties:
        id:
          type: string
        version:
          type: integer
          format: int64
          description: Rises with each write and is never used again. It is also the `ETag`.
          minimum: 0
        width:
          type: integer
          format: int32
          minimum: 0
        height:
          type: integer
          format: int32
          minimum: 0
        origin:
          $ref: '#/components/schemas/Point'
        topology:
          $ref: '#/components/schemas/Topology'
        wrap:
          oneOf:
          - $ref: '#/components/schemas/Wrap'
            description: Null if no sides of the map meet.
          - type: 'null'
        floors:
          type: array
          items:
            $ref: '#/components/schemas/Area'
          description: Left out if there are none, and out of listings.
        blocked_cells:
          type: integer
          format: int64
          description: How many cells the map's own costs block.
          minimum: 0
        costs:
          $ref: '#/components/schemas/Costs'
          description: Left out of listings.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Left out if there are none, and out of listings.
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type: number
          format: double
        diagonal_cost:
          type: number
          format: double
        size:
          type: integer
          format: int32
          minimum: 0
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: Left out if it is empty, and out of listings.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Left out if it is empty, and out of listings.
        obstacles_stop_sight:
          type: boolean
          description: Left out if it is true, and out of listings.
        profiles:
          $ref: '#/components/schemas/Profiles'
          description: Left out of listings.
        expires_at:
          type:
          - string
          - 'null'
          format: date-time
          description: When the map will be deleted unless it is written or queried first.
        index:
          $ref: '#/components/schemas/IndexState'
    MapList:
      type: object
      description: One page of the stored maps, in the order of their ids.
      required:
      - maps
      - next
      properties:
        maps:
          type: array
          items:
            $ref: '#/components/schemas/MapInfo'
        next:
          type:
          - string
          - 'null'
          description: Pass it as `after` for the next page; null on the last.
    MapUpload:
      type: object
      description: 'A map: `grid`, or else `width` and `height`.'
      properties:
        grid:
          $ref: '#/components/schemas/Grid'
          description: The cells.
        width:
          type:
          - integer
          - 'null'
          format: int32
          description: Needed with a `grid` that is a flat list or one string, or with none.
          maximum: 65535
          minimum: 1
        height:
          type:
          - integer
          - 'null'
          format: int32
          description: Needed without `grid`.
          maximum: 65535
          minimum: 1
        blocked:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: 'Without `grid`: these areas hold terrain 1, and all else terrain 0.'
        origin:
          $ref: '#/components/schemas/Point'
          description: The coordinates of the first cell; `[0, 0]` if not given.
        topology:
          $ref: '#/components/schemas/Topology'
        wrap:
          $ref: '#/components/schemas/Wrap'
        floors:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Up to 256 areas that only links join, with at least one cell between any two. All else is blocked.
        profiles:
          $ref: '#/components/schemas/Profiles'
          description: Movement rules by name, which a query picks with `profile`.
        links:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Link'
        fences:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Fence'
        ttl_seconds:
          type:
          - integer
          - 'null'
          format: int64
          description: Deletes the map this long after its last write or query. 0, the default, keeps it for good.
          minimum: 0
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - costs:
          '#': blocked
          .: 1
          '~': 3
        grid:
        - ..#.
        - .~#.
        - '....'
    MatrixRequest:
      type: object
      description: Asks for the least cost from each start to each goal.
      required:
      - starts
      - goals
      properties:
        starts:
          type: array
          items:
            $ref: '#/components/schemas/Point'
        goals:
          type: array
          items:
            $ref: '#/components/schemas/Area'
        range:
          type:
          - integer
          - 'null'
          format: int32
          description: A path may end this many cells from its goal.
          minimum: 0
        min_range:
          type:
          - integer
          - 'null'
          format: int32
          description: It ends at least this far from its goal.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        max_cost:
          type:
          - number
          - 'null'
          format: double
          description: Dearer pairs count as having no path.
          minimum: 0
        limit:
          type:
          - integer
          - 'null'
          format: int64
          description: 'Answers with `nearest` in place of `costs`: up to this many goals for each start.'
          minimum: 0
        movement_points:
          $ref: '#/components/schemas/MovementPoints'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - goals:
        - - 3
          - 0
        - - 3
          - 2
        starts:
        - - 0
          - 0
        - - 0
          - 2
    MatrixResult:
      type: object
      required:
      - map_version
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        costs:
          type: array
          items:
            type: array
            items:
              type:
              - number
              - 'null'
              format: double
          description: A row for each start and a column for each goal; null where there is no path. Left out with `limit`.
        nearest:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/NearGoal'
          description: 'With `limit`: for each start its nearest goals, by cost and then by index.'
    Method:
      type: string
      description: The search that ran.
      enum:
      - astar
      - dijkstra
      - jps
      - index
    Move:
      type: object
      required:
      - path
      - status
      - memo
      properties:
        path:
          type: array
          items:
            $ref: '#/components/schemas/Point'
          description: |-
            The cell that the unit holds now, and after each tick. It holds the cell on which a step ends from the tick in
            which that step begins.
        times:
          type: array
          items:
            type: array
            items:
              type: number
              format: double
          description: |-
            Only for a unit with a `speed`: `[start, end]` for each step that begins in this call, in ticks from the call's
            start. Draw the unit moving evenly from cell to cell between the two.
        status:
          $ref: '#/components/schemas/MoveStatus'
        blocked_by:
          type: integer
          description: 'Only if it is `blocked`: the index of the unit before which it stands.'
          minimum: 0
        memo:
          type: string
          description: To be sent back with the unit in the next call.
          maxLength: 64
    MoveStatus:
      type: string
      description: 'After the last tick. `moving`: it is on its way, though it may have had to wait, or its last step is still under way. `arrived`: it is at its goal, or has none. `near`: its goal is full, and it stands as near as there is room. `held`: it has `hold`, and is not at its goal. `blocked`: units that will not make way shut every way to its goal, and it stands before one. `closest`: it asked for that, and stands as near to its goal as it can get. `no_path`: it cannot get there, and acts as one with no goal.'
      enum:
      - arrived
      - near
      - moving
      - no_path
      - held
      - blocked
      - closest
    MovementPoints:
      type: object
      description: The unit moves in turns. `cost` is then the points that have gone by on arrival, with those lost at the ends of turns.
      required:
      - per_turn
      properties:
        per_turn:
          type: number
          format: double
          description: The points that it has in each turn. A step spends its cost, with penalties.
          exclusiveMinimum: 0
        left:
          type:
          - number
          - 'null'
          format: double
          description: The points that it has in this turn; `per_turn` by default.
          minimum: 0
        last_step:
          $ref: '#/components/schemas/LastStep'
      additionalProperties: false
      examples:
      - left: 2
        per_turn: 5
    MovesRequest:
      type: object
      description: Asks for the next steps of many units, which will not collide.
      required:
      - units
      properties:
        defaults:
          $ref: '#/components/schemas/UnitFields'
          description: Fills in what a unit leaves out. A unit's `costs` lie over these.
        units:
          type: array
          items:
            $ref: '#/components/schemas/UnitFields'
        steps:
          type:
          - integer
          - 'null'
          format: int32
          description: How many ticks to plan; 1 by default. The answer equals that of so many calls.
          maximum: 64
          minimum: 1
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: 'Things that stay, and that routes avoid. Other units are no obstacles: list them with the units.'
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
      additionalProperties: false
      examples:
      - defaults:
          goal:
          - 3
          - 0
        units:
        - at:
          - 0
          - 0
          speed: 0.4
        - at:
          - 0
          - 1
        - at:
          - 3
          - 2
          hold: true
    MovesResult:
      type: object
      description: A move for each unit, in the same order.
      required:
      - map_version
      - moves
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        moves:
          type: array
          items:
            $ref: '#/components/schemas/Move'
    NearGoal:
      type: object
      required:
      - goal_index
      - cost
      properties:
        goal_index:
          type: integer
          minimum: 0
        cost:
          type: number
          format: double
    NearestRequest:
      type: object
      description: Asks for the free position nearest to a point.
      required:
      - point
      properties:
        point:
          $ref: '#/components/schemas/Point'
        reachable_from:
          $ref: '#/components/schemas/Point'
          description: Counts only positions that a unit can walk to from here.
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - point:
        - 2
        - 0
    NearestResult:
      type: object
      required:
      - map_version
      - at
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        at:
          oneOf:
          - $ref: '#/components/schemas/Point'
            description: Null if no position is free.
          - type: 'null'
    PackedMovesRequest:
      type: object
      description: |-
        The same query as a `MovesRequest`, with a list for each field. Units are numbered in the order of `at`. An
        error about a unit has the pointer that the plain form would give it, such as `/units/3/goal`.
      required:
      - at
      properties:
        at:
          type: array
          items:
            type: integer
            format: int32
          description: 'Two numbers for each unit: the x and the y of the cell that it holds.'
        goals:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: The different goals of the units.
        goal:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
          description: For each unit, the index of its `goal` in `goals`, or -1 to leave that to its kind.
        speed:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: For each unit, its `speed`, or 0 to leave that to its kind.
        hold:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
          description: The numbers of the units that have `hold`.
        kinds:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/UnitFields'
          description: The different sets of other fields that the units have.
        kind:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
          description: For each unit, the index of its fields in `kinds`, or -1 if it has no others.
        memos:
          type:
          - string
          - 'null'
          description: |-
            The units' memos with commas between them, as the last answer had them. Those of new units are empty, and
            may be left off the end.
        defaults:
          $ref: '#/components/schemas/UnitFields'
          description: Fills in what a unit and its kind leave out.
        steps:
          type:
          - integer
          - 'null'
          format: int32
          description: How many ticks to plan; 1 by default. The answer equals that of so many calls.
          maximum: 64
          minimum: 1
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: 'Things that stay, and that routes avoid. Other units are no obstacles: list them with the units.'
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
      additionalProperties: false
      examples:
      - at:
        - 0
        - 0
        - 0
        - 1
        - 3
        - 2
        goal:
        - 0
        - 0
        - 0
        goals:
        - - 3
          - 0
        hold:
        - 2
        speed:
        - 0.4
        - 0
        - 0
    PackedMovesResult:
      type: object
      description: The steps that begin in this call, unit by unit and in order, and the state of every unit after them.
      required:
      - map_version
      - unit
      - to
      - times
      - status
      - blocked_by
      - memos
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        unit:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: For each step, the number of the unit that takes it.
        to:
          type: array
          items:
            type: integer
            format: int32
          description: 'Two numbers for each step: the x and the y of the cell on which it ends.'
        times:
          type: array
          items:
            type: number
            format: double
          description: |-
            Two numbers for each step: when it starts and ends, in ticks from the call's start. The step of a unit without
            a speed lasts one whole tick.
        status:
          type: string
          description: |-
            A letter for each unit: `a` for arrived, `n` for near, `m` for moving, `h` for held, `b` for blocked, `c` for
            closest, and `x` for no_path.
        blocked_by:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: For each unit that is blocked, in order, the number of the unit before which it stands.
        memos:
          type: string
          description: The units' memos, with commas between them. Send them back in the next call.
    Paint:
      type: object
      description: Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`.
      properties:
        area:
          $ref: '#/components/schemas/Area'
          description: Is filled with `terrain`.
        terrain:
          $ref: '#/components/schemas/Terrain'
        at:
          $ref: '#/components/schemas/Point'
          description: Where the first cell of `grid` goes.
        grid:
          $ref: '#/components/schemas/Grid'
          description: A block of rows.
      additionalProperties: false
    Path:
      type: array
      items:
        $ref: '#/components/schemas/Point'
      description: Positions from the start to the end, both included.
    PathFormat:
      type: string
      description: '`cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. `smooth`: the path pulled taut, into walkable lines at any angle. `digits`: a string of steps in `digits`, and no `path`. `none`: no `path`. The server also takes `directions`, which puts that string in `path`, where a typed client cannot read it.'
      enum:
      - cells
      - waypoints
      - smooth
      - digits
      - none
    PathRequest:
      type: object
      description: Asks for a cheapest path from `start` to `goal`, or to one of `goals`.
      required:
      - start
      properties:
        start:
          $ref: '#/components/schemas/Point'
        goal:
          $ref: '#/components/schemas/Area'
          description: The path ends anywhere in it. Give this or `goals`.
        goals:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: The path ends in whichever is cheapest to reach, and `goal_index` says which. To an empty list there is no path.
        range:
          type:
          - integer
          - 'null'
          format: int32
          description: Stops within this many cells of a goal. The goal may then be blocked.
          minimum: 0
        min_range:
          type:
          - integer
          - 'null'
          format: int32
          description: Ends at least this far from every goal. Without `range`, the unit flees.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        in_sight:
          type:
          - boolean
          - 'null'
          description: 'With `range`: stops only where there is a line of sight to the goal.'
        closest:
          type:
          - boolean
          - 'null'
          description: If no goal can be reached, goes as near to one as possible.
        pass_only:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Areas that may be crossed, but where the path does not end, such as allies. The start is exempt.
        stop_at:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: |-
            Areas that may be entered but not left, such as zones of control. The start is exempt. With
            `movement_points`, entering one spends the rest of the turn, and the path may go on in the next.
        turn_cost:
          type:
          - number
          - 'null'
          format: double
          description: Added to `cost` at each change of direction. `jps` and a trace refuse it.
          maximum: 10000
          minimum: 0
        heading:
          type:
          - integer
          - 'null'
          format: int64
          description: 'Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn.'
          maximum: 8
          minimum: 1
        movement_points:
          $ref: '#/components/schemas/MovementPoints'
        max_cost:
          type:
          - number
          - 'null'
          format: double
          description: Finds no path dearer than this.
          minimum: 0
        max_expanded:
          type:
          - integer
          - 'null'
          format: int64
          description: Gives up after expanding this many nodes.
          minimum: 0
        algorithm:
          $ref: '#/components/schemas/Algorithm'
        weight:
          type:
          - number
          - 'null'
          format: double
          description: Accepts a path up to this many times the least cost, to search less.
          maximum: 10
          minimum: 1
        format:
          $ref: '#/components/schemas/PathFormat'
        max_steps:
          type:
          - integer
          - 'null'
          format: int64
          description: Cuts `path` after this many steps. `cost` and `steps` still describe all of it.
          minimum: 0
        stats:
          type:
          - boolean
          - 'null'
          description: '`false` leaves `stats` out of the answer.'
        exhaustive:
          type:
          - boolean
          - 'null'
          description: 'Only for a trace: searches until the open list is empty, even if the goal is known to be out of reach.'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - goal:
        - 3
        - 0
        start:
        - 0
        - 0
    PathResult:
      type: object
      description: A path, or why there is none.
      required:
      - status
      - cost
      - steps
      - map_version
      properties:
        status:
          $ref: '#/components/schemas/Status'
        reason:
          $ref: '#/components/schemas/Reason'
          description: Left out if `status` is `found`.
        path:
          $ref: '#/components/schemas/Path'
          description: Empty if there is no path, and left out with the formats `digits` and `none`.
        digits:
          type: string
          description: 'With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link.'
        cost:
          type:
          - number
          - 'null'
          format: double
          description: Null if there is no path.
        steps:
          type:
          - integer
          - 'null'
          format: int64
          description: Null if there is no path.
          minimum: 0
        length:
          type:
          - number
          - 'null'
          format: double
          description: 'With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.'
        goal_index:
          type: integer
          description: Which of `goals` the path leads to.
          minimum: 0
        turn_ends:
          type: array
          items:
            $ref: '#/components/schemas/Point'
          description: 'With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives.'
        map_version:
          type: integer
          format: int64
          description: The version of the map that was searched.
          minimum: 0
        stats:
          $ref: '#/components/schemas/Stats'
          description: 'Left out with `stats: false`.'
    Penalty:
      type: object
      description: Makes an area dearer for this request alone. Overlaps add up.
      required:
      - area
      - cost
      properties:
        area:
          $ref: '#/components/schemas/Area'
        cost:
          type: number
          format: double
          description: Added to the cost of each cell.
          maximum: 10000
          minimum: 0
      additionalProperties: false
    Point:
      type: array
      items:
        type: integer
      description: 'A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have `{"x": 3, "y": 4}`.'
      examples:
      - - 3
        - 0
      maxItems: 2
      minItems: 2
    Problem:
      type: object
      description: Why a request was refused (RFC 9457). A refused request changes nothing.
      required:
      - status
      - code
      - title
      - detail
      properties:
        status:
          type: integer
          format: int32
          description: The HTTP status.
          minimum: 0
        code:
          $ref: '#/components/schemas/ProblemCode'
        title:
          type: string
          description: The code in words.
        detail:
          type: string
          description: The cause, for a person to read.
        pointer:
          type: string
          description: A JSON pointer into the request, if one field is at fault.
        choices:
          type: array
          items:
            $ref: '#/components/schemas/ImportChoice'
          description: 'With `import_rule_needed`: the query parameters that would select something in the file.'
        cause:
          $ref: '#/components/schemas/ImportCause'
    ProblemCode:
      type: string
      description: What went wrong. Unlike `title` and `detail`, it never changes.
      enum:
      - malformed_body
      - unauthorized
      - forbidden
      - map_not_found
      - route_not_found
      - method_not_allowed
      - request_timeout
      - map_exists
      - version_not_reached
      - version_mismatch
      - too_large
      - invalid_map
      - invalid_field
      - unknown_terrain
      - out_of_bounds
      - unsupported_algorithm
      - import_rule_needed
      - internal
      - overloaded
      - store_unavailable
      - shutting_down
      - store_full
    Profile:
      type: object
      description: How one kind of unit moves. What it leaves out comes from the map.
      properties:
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
    Profiles:
      type: object
      description: Movement rules by name, which a query picks with `profile`.
      additionalProperties:
        $ref: '#/components/schemas/Profile'
      examples:
      - boat:
          costs:
            .: blocked
            '~': 1
      maxProperties: 64
    QueryFields:
      type: object
      description: The fields of a path query. In a batch, a query and the defaults together need `start`, and `goal` or `goals`.
      properties:
        start:
          $ref: '#/components/schemas/Point'
          description: Where the unit stands.
        goal:
          $ref: '#/components/schemas/Area'
          description: The path ends anywhere in it. Give this or `goals`.
        goals:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: The path ends in whichever is cheapest to reach, and `goal_index` says which. To an empty list there is no path.
        range:
          type:
          - integer
          - 'null'
          format: int32
          description: Stops within this many cells of a goal. The goal may then be blocked.
          minimum: 0
        min_range:
          type:
          - integer
          - 'null'
          format: int32
          description: Ends at least this far from every goal. Without `range`, the unit flees.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        in_sight:
          type:
          - boolean
          - 'null'
          description: 'With `range`: stops only where there is a line of sight to the goal.'
        closest:
          type:
          - boolean
          - 'null'
          description: If no goal can be reached, goes as near to one as possible.
        pass_only:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Areas that may be crossed, but where the path does not end, such as allies. The start is exempt.
        stop_at:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: |-
            Areas that may be entered but not left, such as zones of control. The start is exempt. With
            `movement_points`, entering one spends the rest of the turn, and the path may go on in the next.
        turn_cost:
          type:
          - number
          - 'null'
          format: double
          description: Added to `cost` at each change of direction. `jps` and a trace refuse it.
          maximum: 10000
          minimum: 0
        heading:
          type:
          - integer
          - 'null'
          format: int64
          description: 'Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn.'
          maximum: 8
          minimum: 1
        movement_points:
          $ref: '#/components/schemas/MovementPoints'
        max_cost:
          type:
          - number
          - 'null'
          format: double
          description: Finds no path dearer than this.
          minimum: 0
        max_expanded:
          type:
          - integer
          - 'null'
          format: int64
          description: Gives up after expanding this many nodes.
          minimum: 0
        algorithm:
          $ref: '#/components/schemas/Algorithm'
        weight:
          type:
          - number
          - 'null'
          format: double
          description: Accepts a path up to this many times the least cost, to search less.
          maximum: 10
          minimum: 1
        format:
          $ref: '#/components/schemas/PathFormat'
        max_steps:
          type:
          - integer
          - 'null'
          format: int64
          description: Cuts `path` after this many steps. `cost` and `steps` still describe all of it.
          minimum: 0
        stats:
          type:
          - boolean
          - 'null'
          description: '`false` leaves `stats` out of the answer.'
        exhaustive:
          type:
          - boolean
          - 'null'
          description: 'Only for a trace: searches until the open list is empty, even if the goal is known to be out of reach.'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
    RangeShape:
      type: string
      description: 'How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a straight line. It is refused on hexagons, where a range counts steps.'
      enum:
      - square
      - diamond
      - circle
    ReachableRequest:
      type: object
      description: Asks where a unit can go for at most `max_cost`.
      required:
      - start
      - max_cost
      properties:
        start:
          $ref: '#/components/schemas/Point'
        max_cost:
          type: number
          format: double
          minimum: 0
        with_parents:
          type:
          - boolean
          - 'null'
          description: Adds to each cell the index of the one before it on a cheapest path.
        stop_at:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: |-
            Areas that may be entered but not left, such as zones of control. The start is exempt. With
            `movement_points`, entering one spends the rest of the turn, and the unit may go on in the next.
        movement_points:
          $ref: '#/components/schemas/MovementPoints'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - max_cost: 3
        start:
        - 0
        - 0
    ReachableResult:
      type: object
      required:
      - map_version
      - cells
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        cells:
          type: array
          items:
            $ref: '#/components/schemas/ReachedCell'
          description: Cheapest first, then in reading order. The start is one of them.
    ReachedCell:
      type: array
      items:
        type:
        - number
        - 'null'
        format: double
      description: '`[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for the start.'
      maxItems: 4
      minItems: 3
    Reason:
      type: string
      description: Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist.
      enum:
      - goal_blocked
      - start_blocked
      - unreachable
      - over_max_cost
      - max_expanded
      - timeout
    Region:
      type: object
      description: Free positions that steps and links join.
      required:
      - cells
      - bounds
      - touches_edge
      properties:
        cells:
          type: integer
          format: int64
          description: How many positions it has.
          minimum: 0
        bounds:
          type: array
          items:
            type: integer
            format: int32
          description: '`[x, y, width, height]` of the smallest rectangle that holds them.'
          maxItems: 4
          minItems: 4
        touches_edge:
          type: boolean
          description: Whether it touches the edge of the map, or of a floor. A seam is no edge.
        sample:
          type: array
          items:
            $ref: '#/components/schemas/Point'
          description: 'With `sample`: positions of it, in random order.'
    RegionsRequest:
      type: object
      description: Asks for the sets of free positions that steps and links join, in either direction.
      properties:
        points:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Point'
          description: Answers with only the regions of these, and adds `region_of`.
        with_labels:
          type:
          - boolean
          - 'null'
          description: Adds `labels` to the answer.
        area:
          $ref: '#/components/schemas/Area'
          description: The part of the map that `labels` covers.
        sample:
          type:
          - integer
          - 'null'
          format: int64
          description: Adds to each region this many different positions of it, drawn at random, or all if it has fewer.
          minimum: 0
        seed:
          type:
          - integer
          - 'null'
          format: int64
          description: The same seed on the same version gives the same samples. Without one, they differ each time.
          minimum: 0
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - points:
        - - 0
          - 0
        - - 2
          - 0
    RegionsResult:
      type: object
      required:
      - map_version
      - regions
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        regions:
          type: array
          items:
            $ref: '#/components/schemas/Region'
          description: In the reading order of their first positions.
        region_of:
          type: array
          items:
            type:
            - integer
            - 'null'
            format: int32
            minimum: 0
          description: 'With `points`: for each an index into `regions`, or null if it is blocked.'
        labels:
          type: array
          items:
            type: array
            items:
              type:
              - integer
              - 'null'
              format: int32
              minimum: 0
          description: 'With `with_labels`: by row, each position''s index into `regions`, or null if it is in none of them.'
    SightRequest:
      type: object
      description: Asks which cells can be seen from one.
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Point'
        to:
          type: array
          items:
            $ref: '#/components/schemas/Point'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - from:
        - 0
        - 0
        to:
        - - 3
          - 0
        - - 0
          - 2
    SightResult:
      type: object
      required:
      - map_version
      - clear
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        clear:
          type: array
          items:
            type: boolean
          description: For each of `to`, whether no fence and no cell that stops sight lies on the line to it.
    Stats:
      type: object
      description: The work that a search took.
      required:
      - algorithm
      - expanded
      - generated
      - search_us
      properties:
        algorithm:
          $ref: '#/components/schemas/Method'
        expanded:
          type: integer
          format: int64
          description: Nodes taken from the open list.
          minimum: 0
        generated:
          type: integer
          format: int64
          description: Different nodes put on it.
          minimum: 0
        search_us:
          type: number
          format: double
          description: The search alone, in microseconds.
    Status:
      type: string
      description: '`found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within the limits. `gave_up`: the search was stopped first.'
      enum:
      - found
      - no_path
      - closest
      - gave_up
    Terrain:
      type: string
      description: 'What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last two may go without quotes: `1`, `1.0` and `"1"` are the same. `other` and `values` are not names.'
      examples:
      - '#'
    Terrains:
      type: array
      items: {}
      description: 'Terrains: strings, numbers or booleans.'
      examples:
      - - '~'
      maxItems: 65536
    TickAnswer:
      type: object
      description: 'Has one key: the request''s, with the answer of the route of that name, or else `error`.'
      properties:
        check:
          $ref: '#/components/schemas/CheckResult'
        error:
          $ref: '#/components/schemas/Problem'
        flow_field:
          $ref: '#/components/schemas/FlowFieldResult'
        line_of_sight:
          $ref: '#/components/schemas/SightResult'
        matrix:
          $ref: '#/components/schemas/MatrixResult'
        moves:
          $ref: '#/components/schemas/MovesResult'
        nearest:
          $ref: '#/components/schemas/NearestResult'
        packed_moves:
          $ref: '#/components/schemas/PackedMovesResult'
        path:
          $ref: '#/components/schemas/PathResult'
        paths:
          $ref: '#/components/schemas/BatchResult'
        reachable:
          $ref: '#/components/schemas/ReachableResult'
        regions:
          $ref: '#/components/schemas/RegionsResult'
        visible:
          $ref: '#/components/schemas/VisibleResult'
      additionalProperties: false
      maxProperties: 1
      minProperties: 1
    TickBody:
      type: object
      description: An edit, and questions about the version that it makes.
      properties:
        edit:
          $ref: '#/components/schemas/MapEdit'
          description: Applied as by `PATCH`, and stored before the answer. If it is refused, so is the tick.
        requests:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/TickQuestion'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: For all the requests, from the tick's arrival. A request's own can only shorten it. It never stops the edit.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Refuses the tick unless the map has reached this version before the edit.
          minimum: 0
      additionalProperties: false
      examples:
      - edit:
          set:
          - area:
            - 2
            - 0
            terrain: .
        requests:
        - path:
            goal:
            - 3
            - 0
            start:
            - 0
            - 0
            stats: false
        - line_of_sight:
            from:
            - 0
            - 0
            to:
            - - 3
              - 0
    TickQuestion:
      type: object
      description: Has one key, whose value is the body of the route of that name.
      properties:
        path:
          $ref: '#/components/schemas/PathRequest'
        paths:
          $ref: '#/components/schemas/BatchRequest'
        moves:
          $ref: '#/components/schemas/MovesRequest'
        packed_moves:
          $ref: '#/components/schemas/PackedMovesRequest'
        reachable:
          $ref: '#/components/schemas/ReachableRequest'
        flow_field:
          $ref: '#/components/schemas/FlowFieldRequest'
        matrix:
          $ref: '#/components/schemas/MatrixRequest'
        line_of_sight:
          $ref: '#/components/schemas/SightRequest'
        visible:
          $ref: '#/components/schemas/VisibleRequest'
        nearest:
          $ref: '#/components/schemas/NearestRequest'
        check:
          $ref: '#/components/schemas/CheckRequest'
        regions:
          $ref: '#/components/schemas/RegionsRequest'
      additionalProperties: false
    TickResult:
      type: object
      description: One answer for each request, in the same order.
      required:
      - map_version
      - answers
      properties:
        map_version:
          type: integer
          format: int64
          description: The version that the edit made, if there was one. Every answer is of this version.
          minimum: 0
        answers:
          type: array
          items:
            $ref: '#/components/schemas/TickAnswer'
    Topology:
      type: string
      description: 'The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell to the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map''s life.'
      enum:
      - square
      - hex_odd_rows
      - hex_even_rows
      - hex_odd_columns
      - hex_even_columns
    TraceNode:
      type: object
      description: A node as the search saw it.
      required:
      - at
      - g
      - h
      - f
      properties:
        at:
          $ref: '#/components/schemas/Point'
        g:
          type: number
          format: double
          description: The cost from the start.
        h:
          type: number
          format: double
          description: The estimate of what is left.
        f:
          type: number
          format: double
          description: What the open list is sorted by.
    TraceResult:
      allOf:
      - $ref: '#/components/schemas/PathResult'
      - type: object
        required:
        - trace
        properties:
          trace:
            type: array
            items:
              $ref: '#/components/schemas/Expansion'
      description: A path, and each expansion of the search that found it.
    Transition:
      type: object
      description: Replaces the cost of the terrain that a step enters, for steps from some terrains onto others.
      required:
      - cost
      properties:
        from:
          $ref: '#/components/schemas/Terrains'
          description: The terrains that the step leaves; any, if this is left out.
        to:
          $ref: '#/components/schemas/Terrains'
          description: The terrains that it enters; any, if this is left out.
        cost:
          $ref: '#/components/schemas/Cost'
      additionalProperties: false
    Transitions:
      type: array
      items:
        $ref: '#/components/schemas/Transition'
      description: For each step, the first of these that matches counts. They free no blocked cell, do not apply to links, and are refused with a `size` above 1. A request's list replaces its profile's, which replaces the map's.
      examples:
      - - cost: 0.5
          from:
          - road
          to:
          - road
      maxItems: 256
    UnitFields:
      type: object
      description: One unit of a crowd. It and the defaults together need `at`.
      properties:
        at:
          $ref: '#/components/schemas/Point'
          description: 'The cell that it holds: the last one of its `path` in the last answer.'
        goal:
          $ref: '#/components/schemas/Area'
          description: Without this or `goals` the unit stays, but steps aside for its team.
        goals:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: It heads for whichever is cheapest to reach.
        range:
          type:
          - integer
          - 'null'
          format: int32
          description: It has arrived within this many cells of a goal.
          minimum: 0
        min_range:
          type:
          - integer
          - 'null'
          format: int32
          description: It must also be at least this far from every goal. Without `range`, it flees.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        in_sight:
          type:
          - boolean
          - 'null'
          description: 'With `range`: only where it has a line of sight to the goal.'
        closest:
          type:
          - boolean
          - 'null'
          description: If it cannot reach its goal, or cannot flee far enough, it gets as near to that as it can.
        speed:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The cost that it covers in a tick: at 0.25, a straight step onto ground of cost 1 lasts 4 ticks. No step is
            shorter than a tick. Without a speed, every step lasts one.
          example: 0.25
          exclusiveMinimum: 0
        terrain_slows:
          type:
          - boolean
          - 'null'
          description: '`false` makes a step last its length divided by `speed`, so that terrain only chooses the route.'
        team:
          type:
          - string
          - 'null'
          description: It makes way only for its own team. Units without one are a team together.
          maxLength: 64
        yields:
          type:
          - boolean
          - 'null'
          description: '`false` has it walk its own way, and make way for nobody.'
        solid:
          type:
          - boolean
          - 'null'
          description: '`false` lets it pass through other units, and them through it.'
        hold:
          type:
          - boolean
          - 'null'
          description: It begins no step in this call. Others queue behind it, and go round it if it goes on holding.
        memo:
          type:
          - string
          - 'null'
          description: Its `memo` from the last answer. One that is missing, stale or made up is no error.
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The unit's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
    View:
      type: object
      description: What is seen from one point.
      required:
      - area
      - rows
      properties:
        area:
          type: array
          items:
            type: integer
            format: int32
          description: '`[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam.'
          maxItems: 4
          minItems: 4
        rows:
          type: array
          items:
            type: string
          description: 'A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`.'
    VisibleRequest:
      type: object
      description: Asks for all the cells that can be seen from each of some points.
      required:
      - from
      - radius
      properties:
        from:
          type: array
          items:
            $ref: '#/components/schemas/Point'
        radius:
          type: integer
          format: int32
          description: How far they see, counted as a `range` is.
          minimum: 0
        range_shape:
          $ref: '#/components/schemas/RangeShape'
        obstacles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Area'
          description: Blocked for this request alone, such as by other units. The cells under a start are exempt.
        penalties:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Penalty'
        timeout_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
          example: 40
          minimum: 0
        min_version:
          type:
          - integer
          - 'null'
          format: int64
          description: Answers from this version of the map or a later one, such as that of a write to another replica.
          minimum: 0
        profile:
          type:
          - string
          - 'null'
          description: One of the map's profiles. The request's own movement fields win over it.
        use_links:
          type:
          - boolean
          - 'null'
          description: '`false` keeps the unit off the map''s links.'
        use_fences:
          type:
          - boolean
          - 'null'
          description: '`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.'
        diagonal:
          $ref: '#/components/schemas/Diagonal'
        straight_cost:
          type:
          - number
          - 'null'
          format: double
          description: The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
          maximum: 10000
          minimum: 0.001
        diagonal_cost:
          type:
          - number
          - 'null'
          format: double
          description: 'The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.'
          maximum: 20000
          minimum: 0.001
        costs:
          $ref: '#/components/schemas/Costs'
          description: |-
            A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            Any other costs are laid over the map's, key by key.
        transitions:
          $ref: '#/components/schemas/Transitions'
          description: Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
        size:
          type:
          - integer
          - 'null'
          format: int32
          description: The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
          maximum: 16
          minimum: 1
        transparent:
          $ref: '#/components/schemas/Terrains'
          description: |-
            Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            map's.
        opaque:
          $ref: '#/components/schemas/Terrains'
          description: Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
        obstacles_stop_sight:
          type:
          - boolean
          - 'null'
          description: '`false` lets sight pass through `obstacles`.'
      additionalProperties: false
      examples:
      - from:
        - - 0
          - 0
        radius: 2
    VisibleResult:
      type: object
      required:
      - map_version
      - views
      properties:
        map_version:
          type: integer
          format: int64
          minimum: 0
        views:
          type: array
          items:
            $ref: '#/components/schemas/View'
          description: One for each point of `from`.
    Wrap:
      type: string
      description: Along which axes the last cell is beside the first. It is fixed for a map's life.
      enum:
      - x
      - y
      - both
  responses:
    Problem400:
      description: '`malformed_body`: The body cannot be read.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: malformed_body
            detail: 'the body is not valid JSON: EOF while parsing an object at line 1 column 1, near "{"'
            status: 400
            title: The body cannot be read
    Problem401:
      description: '`unauthorized`: A valid key is needed.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: unauthorized
            detail: 'send a key in the header `Authorization: Bearer KEY`'
            status: 401
            title: A valid key is needed
    Problem403:
      description: '`forbidden`: The request is not allowed.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: forbidden
            detail: the key is read-only; to write, use one of --api-keys
            status: 403
            title: The request is not allowed
    Problem404:
      description: |-
        `map_not_found`: There is no such map.

        `route_not_found`: There is no such route.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: map_not_found
            detail: there is no map "cave"
            status: 404
            title: There is no such map
    Problem408:
      description: '`request_timeout`: The request arrived too slowly.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: request_timeout
            detail: the request's headers took more than 10 s
            status: 408
            title: The request arrived too slowly
    Problem409:
      description: |-
        `map_exists`: The id is taken.

        `version_not_reached`: The map has not reached this version.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: version_not_reached
            detail: min_version is 9000000000000000, but the map "demo" is at version 6302541600000
            status: 409
            title: The map has not reached this version
    Problem412:
      description: '`version_mismatch`: A precondition failed.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: version_mismatch
            detail: 'If-Match failed: the map "demo" is at version 6302541600000'
            status: 412
            title: A precondition failed
    Problem413:
      description: '`too_large`: A limit is exceeded.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: too_large
            detail: the map is 60000 by 60000 cells, and the limit is 67108864 cells; --max-cells raises that limit
            status: 413
            title: A limit is exceeded
    Problem422:
      description: |-
        `invalid_map`: The map is not valid.

        `invalid_field`: A field is not valid.

        `unknown_terrain`: A terrain has no cost.

        `out_of_bounds`: A place is outside the map.

        `unsupported_algorithm`: The algorithm cannot answer this exactly.

        `import_rule_needed`: The file needs a rule that says what to read.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: out_of_bounds
            detail: '[9, 9] is outside the map, which is 4 wide and 3 high, from [0, 0] to [3, 2]'
            pointer: /goal
            status: 422
            title: A place is outside the map
    Problem500:
      description: '`internal`: The server failed.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: internal
            detail: a query panicked; the server's log has the cause
            status: 500
            title: The server failed
    Problem503:
      description: |-
        `overloaded`: The server is too busy.

        `store_unavailable`: The store cannot be reached.

        `shutting_down`: The server is shutting down.
      headers:
        Retry-After:
          schema:
            type: integer
          description: Seconds.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: shutting_down
            detail: this server is shutting down; ask again
            status: 503
            title: The server is shutting down
    Problem507:
      description: '`store_full`: The store is full.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: store_full
            detail: the store's disk is full or takes no more (database or disk is full); nothing was changed
            status: 507
            title: The store is full
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed only if the server has keys.
tags:
- name: maps
  description: Store, read and change maps.
- name: paths
  description: Find cheapest paths.
- name: questions
  description: Move ranges, flow fields and more. One that runs out of time is a 503.
- name: service
  description: Health and metrics.
