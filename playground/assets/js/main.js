// The playground: wires the page up and opens its first map.

import { refusedWith } from "./api.js";
import { sampleSource } from "./copy.js";
import { applyKey, openMap, tendCopy } from "./maps.js";
import { report } from "./queries.js";
import { COURTYARD } from "./samples.js";
import { state, update } from "./state.js";
import { linkedMap, setUpAddress } from "./ui/address.js";
import { setUpCrowd } from "./ui/crowd-panel.js";
import { setUpImport } from "./ui/import-dialog.js";
import { setUpKey } from "./ui/key-dialog.js";
import { setUpKeyboard } from "./ui/keyboard.js";
import { openById, openStored, setUpMaps, showMaps, showRefusal } from "./ui/maps-dialog.js";
import { setUpNotes } from "./ui/notes.js";
import { setUpPanel } from "./ui/panel.js";
import { setUpPointer } from "./ui/pointer.js";
import { setUpRules } from "./ui/rules.js";
import { setUpSave } from "./ui/save-dialog.js";
import { setUpStage } from "./ui/stage.js";
import { setUpSteps } from "./ui/steps.js";
import { setUpTools } from "./ui/tools.js";
import { guardLeaving } from "./unsaved.js";

/** A read key cannot store the sample, so its holder picks a stored map instead. */
const openSample = () =>
  openMap(sampleSource(COURTYARD)).catch((error) => {
    if (!refusedWith(error, "forbidden")) return report(error);
    update({ message: { text: "This key may only read. Open a stored map to explore it.", tone: "warning" } });
    showMaps();
  });

/** Opens the map that the address names, or else the sample. */
function begin() {
  const id = linkedMap();
  if (!id) return openSample();
  return openStored(id).catch((error) =>
    refusedWith(error, "unauthorized") ? report(error) : openSample().then(() => showRefusal(error)),
  );
}

setUpStage();
setUpPointer();
setUpKeyboard();
setUpPanel();
setUpCrowd();
setUpTools();
setUpRules();
setUpNotes();
setUpSteps();
setUpMaps();
setUpAddress(openById);
setUpImport();
setUpSave();
setUpKey(() => (state.copy ? applyKey(state.copy).catch(report) : begin()));
guardLeaving();
tendCopy();
begin();
