// What the program asks of the page. src/bin/life/platform/web.rs is the other half.

/** The parameters that name a start. Any others are left in the address. */
const START = ["pattern", "soup", "seed", "soup-size", "rule", "size"];

const cover = document.querySelector("main");
const chooser = document.querySelector("input");
let onText;
let unsaved = false;
let failed = false;
let addressChangedAt = -Infinity;
let addressTimer;

export const canvas = () => document.querySelector("canvas");
export const parameter = (name) => new URLSearchParams(location.search).get(name);
export const isEmbedded = () => window.top !== window;
export const isApple = () => /Mac|iPhone|iPad/.test(navigator.userAgent);

function stop(shown) {
  if (failed) return;
  failed = true;
  for (const section of cover.children) section.hidden = section.id !== shown;
  cover.hidden = false;
}

export function showNoWebGpu() {
  stop("no-webgpu");
}

export function showFailure(text) {
  document.getElementById("cause").textContent ||= text;
  stop("failure");
}

export function showState(title, namesAndValues, hasUnsavedEdits) {
  document.title = title;
  cover.hidden = !failed;
  unsaved = hasUnsavedEdits;

  const address = new URL(location);
  START.forEach((name) => address.searchParams.delete(name));
  for (let index = 0; index < namesAndValues.length; index += 2) {
    address.searchParams.set(namesAndValues[index], namesAndValues[index + 1]);
  }
  // Browsers refuse to change it many times a second.
  clearTimeout(addressTimer);
  if (address.href === location.href) return;
  const change = () => {
    addressChangedAt = performance.now();
    history.replaceState(null, "", address);
  };
  if (performance.now() - addressChangedAt > 400) change();
  else addressTimer = setTimeout(change, 400);
}

export function listen(textListener, onFile) {
  onText = textListener;
  const open = async (file) => file && onFile(file.name, new Uint8Array(await file.arrayBuffer()));
  chooser.addEventListener("change", () => open(chooser.files[0]).finally(() => (chooser.value = "")));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => onText(event.clipboardData.getData("text/plain")));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

  // The canvas would swallow these, and the browser must see them to paste, reload and so on.
  const isForBrowser = (event) =>
    ["F5", "F11", "F12"].includes(event.key) || ((event.ctrlKey || event.metaKey) && /^[vrl+=0-]$/i.test(event.key));
  addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), { capture: true });
}

/** The last copy, for where the browser keeps the clipboard from a page, as it may in a frame. */
let copied = "";

export function writeClipboard(text) {
  copied = text;
  navigator.clipboard.writeText(text).catch(console.warn);
}

export function readClipboard() {
  navigator.clipboard.readText().catch(() => copied).then(onText);
}

export function chooseFile() {
  chooser.click();
}

export function download(name, bytes) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
