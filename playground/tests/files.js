// Small files as map editors save them.

export const LAYER = "<b>Walls</b> & <img src=x>";

export const TMX = `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="tiles/cave.tsx"/>
  <layer id="1" name="Floor" width="4" height="3"><data encoding="csv">1,1,1,2, 1,1,1,1, 1,1,1,1</data></layer>
  <layer id="2" name="${LAYER.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}" width="4" height="3">
    <data encoding="csv">0,0,0,0, 0,1,1,0, 0,0,0,0</data>
  </layer>
</map>`;

export const TSX = `<tileset name="cave" tilewidth="16" tileheight="16" tilecount="2" columns="2">
  <tile id="1"><properties><property name="lava" type="bool" value="true"/></properties></tile>
</tileset>`;

/**
 * An LDtk project whose levels are one row each.
 * @param {Record<string, Record<string, number[]>>} levels the cells, by level and by layer
 * @param {string[]} names of the values from 1, in every layer
 */
export function ldtk(levels, names = []) {
  const layer = (/** @type {[string, number[]]} */ [name, cells]) => ({
    __identifier: name,
    __type: "IntGrid",
    __cWid: cells.length,
    __cHei: 1,
    intGridCsv: cells,
  });
  const intGridValues = names.map((identifier, index) => ({ value: index + 1, identifier }));
  const layers = [...new Set(Object.values(levels).flatMap(Object.keys))];
  return JSON.stringify({
    jsonVersion: "1.5.3",
    defs: { layers: layers.map((identifier) => ({ identifier, intGridValues })) },
    levels: Object.entries(levels).map(([identifier, cells]) => ({
      identifier,
      layerInstances: Object.entries(cells).map(layer),
    })),
  });
}
