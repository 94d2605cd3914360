// Starts each part of the page, and then greets the user.

import { fit, startCamera } from "./board/camera.js";
import { startEditing } from "./board/editing.js";
import { startExports } from "./board/export.js";
import { startFrames } from "./board/frames.js";
import { startKeyboard } from "./board/keyboard.js";
import { startPainting } from "./board/paint.js";
import { startPointer } from "./board/pointer.js";
import { startSignpost } from "./board/signpost.js";
import { startTransfers } from "./board/transfer.js";
import { button } from "./core/dom.js";
import { startIcons } from "./core/icons.js";
import { complain, notify, startMessages } from "./core/messages.js";
import { keepInTouch } from "./core/server.js";
import { welcome } from "./core/state.js";
import { startCounting } from "./panels/count.js";
import { startFinding } from "./panels/find.js";
import { startFuturePanel } from "./panels/future.js";
import { startOpenPanel } from "./panels/open.js";
import { startPanels } from "./panels/panels.js";
import { startParents } from "./panels/parents.js";
import { lastDrawingButton, startRecent } from "./panels/recent.js";
import { startRulesPanel } from "./panels/rules.js";
import { startSavePanel } from "./panels/save.js";
import { startCurve } from "./time/curve.js";
import { startHistory } from "./time/history.js";
import { startTimeline } from "./time/timeline.js";
import { startTransport } from "./time/transport.js";
import { goTo } from "./time/travel.js";

/** Far enough to lose the example's shape, and near enough to take a moment. */
const EXAMPLE_DEPTH = 3n;

startIcons();
startMessages();
startCamera();
startFrames();
startPainting();
startEditing();
startPointer();
startKeyboard();
startSignpost();
startTransfers();
startExports();
startCurve();
startTimeline();
startTransport();
startPanels();
startOpenPanel();
startRecent();
startFinding();
startRulesPanel();
startCounting();
startParents();
startFuturePanel();
startSavePanel();
keepInTouch();

const lastDrawing = lastDrawingButton();
if (await startHistory()) {
  const depth = welcome.value?.is_example ? EXAMPLE_DEPTH : 1n;
  const actions = [button("backward", "← Go back in time", () => goTo(-depth).catch(complain)), await lastDrawing];
  notify("What came before this?", "The Game of Life runs forward by a simple rule. efil can search backward too.", {
    actions,
  });
  fit();
}
