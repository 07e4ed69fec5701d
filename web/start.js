import { showFailure, showNoWebGpu } from "./page.js";

/**
 * Chromium's device emulation misreports a canvas's size in pixels. Where that size is missing, as
 * in Safari, the program works it out for itself.
 */
async function hideFalsePixelSizes() {
  const [page] = await new Promise((resolve) => new ResizeObserver(resolve).observe(document.body));
  const error = page.devicePixelContentBoxSize?.[0].inlineSize - page.contentRect.width * devicePixelRatio;
  if (Math.abs(error) > 2) delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
}

document.getElementById("needs").hidden = true;
if (navigator.gpu) {
  Promise.all([import("./life.js"), hideFalsePixelSizes()])
    .then(([life]) => life.default())
    .catch((error) => showFailure(String(error)));
} else {
  showNoWebGpu();
}
