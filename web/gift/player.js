// Plays the frames that the page holds. Each is a byte a dot, which is an index into the palette.

export {};

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @type {{width: number, height: number, zoom: number, palette: number[][], line: string | null,
 *   milliseconds: number, stride: string, generations: string}}
 */
const { width, height, zoom, palette, line, milliseconds, stride, generations } = JSON.parse(element("data").innerHTML);
const packed = Uint8Array.from(atob(element("frames").innerHTML), (byte) => byte.charCodeAt(0));
const unpacking = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
const dots = new Uint8Array(await new Response(unpacking).arrayBuffer());
const last = dots.length / (width * height) - 1;

/** @param {HTMLCanvasElement} canvas @param {number} scale */
function sized(canvas, scale) {
  Object.assign(canvas, { width: width * scale, height: height * scale });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

const small = sized(document.createElement("canvas"), 1);
const board = sized(document.getElementsByTagName("canvas")[0], zoom);
const image = small.createImageData(width, height);
const colours = new Uint32Array(Uint8Array.from(palette.flatMap((colour) => [...colour, 255])).buffer);
const slider = element("frame");
let timer = 0;

/** @param {number} frame */
function show(frame) {
  slider.valueAsNumber = frame;
  const pixels = new Uint32Array(image.data.buffer);
  const start = slider.valueAsNumber * pixels.length;
  for (let dot = 0; dot < pixels.length; dot++) pixels[dot] = colours[dots[start + dot]];
  small.putImageData(image, 0, 0);
  board.imageSmoothingEnabled = false;
  board.drawImage(small.canvas, 0, 0, width * zoom, height * zoom);
  if (line) {
    board.fillStyle = line;
    for (let x = 1; x < width; x++) board.fillRect(x * zoom - 1, 0, 1, height * zoom);
    for (let y = 1; y < height; y++) board.fillRect(0, y * zoom - 1, width * zoom, 1);
  }
  const generation = slider.valueAsNumber === last ? generations : BigInt(stride) * BigInt(slider.value);
  element("generation").value = `Generation ${generation} of ${generations}`;
}

/** @param {number} frame */
function stopAt(frame) {
  clearInterval(timer);
  timer = 0;
  element("play").textContent = "Play";
  show(frame);
}

function playOrPause() {
  if (timer) return stopAt(slider.valueAsNumber);
  if (slider.valueAsNumber === last) show(0);
  element("play").textContent = "Pause";
  timer = setInterval(() => (slider.valueAsNumber + 1 < last ? show : stopAt)(slider.valueAsNumber + 1), milliseconds);
}

/** @param {number} frames */
const step = (frames) => stopAt(slider.valueAsNumber + frames);

slider.max = String(last);
slider.addEventListener("input", () => step(0));
element("back").addEventListener("click", () => step(-1));
element("forward").addEventListener("click", () => step(1));
element("play").addEventListener("click", playOrPause);
board.canvas.addEventListener("click", playOrPause);
addEventListener("keydown", ({ key, target }) => {
  if (key === " " && !(target instanceof HTMLButtonElement)) playOrPause();
  if (key === "ArrowLeft" && target !== slider) step(-1);
  if (key === "ArrowRight" && target !== slider) step(1);
});
show(0);
if (last > 0 && !matchMedia("(prefers-reduced-motion)").matches) playOrPause();
