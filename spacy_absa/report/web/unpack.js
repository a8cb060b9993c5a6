// Undoes `packed` in packing.py.
import { document } from "./browser.js";

// The bytes in an element, as a Response. The element goes, to free its memory.
export function unpack(id) {
  const element = document.getElementById(id);
  const letters = atob(element.textContent);
  element.remove();
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// [2, 0, 3] gives [0, 2, 2, 5]: where each run starts, and where the last one ends.
export function offsets(lengths) {
  const starts = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) starts[i + 1] = starts[i] + lengths[i];
  return starts;
}
