// The built site in real Chromium, on its software WebGPU. scripts/test-web runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

const { SITE, LIFE, CHROMIUM } = process.env;
const { chromium } = createRequire(import.meta.url)("playwright-core");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const WEBGPU = `--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader
  --use-angle=swiftshader --enable-unsafe-swiftshader --enable-gpu --ignore-gpu-blocklist`.split(/\s+/);
const GLIDER = [".....", "..O..", "...O.", ".OOO.", "....."];
/** Where that picture starts when a page of 1200×760 has framed it, at 20 pixels a cell. */
const FRAMED = [700, 336];
const FIRST_ON_THE_MENU = [150, 235];

// A plain server, in a folder that is not the root, with no special headers.
const files = Object.fromEntries(readdirSync(SITE).map((name) => [`/life/${name}`, readFileSync(join(SITE, name))]));
const server = createServer((request, response) => {
  const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
  const host = `<iframe src="http://localhost:${server.address().port}/life/?pattern=glider" width="900" height="600"></iframe>`;
  const body = path === "/host.html" ? host : files[path];
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({ executablePath: CHROMIUM, headless: false, args: WEBGPU });
after(() => browser.close().finally(() => server.close()));

async function visit(t, path, options = {}, prepare = () => {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, colorScheme: "dark", ...options });
  const page = await context.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && !/favicon/.test(message.location().url) && complaints.push(message.text()));
  t.after(() => context.close().then(() => assert.deepEqual(complaints, [])));
  await page.addInitScript(prepare);
  await page.goto(origin + path);
  return page;
}

/** Polls until `probe` stops throwing. The limit is far off, so that only a hang reaches it. */
async function eventually(probe) {
  for (const start = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await probe();
    } catch (error) {
      if (Date.now() - start > 90_000) throw error;
    }
  }
}

const titled = (page, ...parts) =>
  eventually(async () => {
    const title = await page.title();
    assert.ok(parts.every((part) => title.includes(part)), `${title} lacks some of ${parts}; ${await page.textContent("#cause")}`);
  });

/** Waits until the screen shows a picture of 20-pixel cells. */
const shows = (page, [x, y], picture) =>
  eventually(async () => {
    const shot = await page.screenshot({ clip: { x, y, width: 100, height: 100 } });
    const found = await page.evaluate(async (bytes) => {
      const pen = new OffscreenCanvas(100, 100).getContext("2d");
      pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      const cell = (x, y) => (pen.getImageData(x, y, 1, 1).data[1] > 150 ? "O" : ".");
      return [10, 30, 50, 70, 90].map((y) => [10, 30, 50, 70, 90].map((x) => cell(x, y)).join(""));
    }, [...shot]);
    assert.deepEqual(found, picture);
  });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const over = (x, y) => [FRAMED[0] + 20 * x + 10, FRAMED[1] + 20 * y + 10];

test("the download is under 3 MB compressed", () => {
  assert.ok(Object.values(files).reduce((bytes, file) => bytes + gzipSync(file).length, 0) < 3_000_000);
});

for (const [query, engine] of [["size=300&engine=gpu", "gpu"], ["size=300", "cpu"], ["size=plane", "hashlife"]]) {
  test(`the glider is chosen and stepped on the ${engine} engine`, async (t) => {
    const page = await visit(t, `/life/?${query}`);
    await titled(page, "running", "soup", engine);
    await page.mouse.click(...FIRST_ON_THE_MENU);
    await titled(page, "glider", "generation 0 ", "paused");
    await shows(page, FRAMED, GLIDER);
    await press(page, "Space", "Space", "Space", "Space");
    await titled(page, "generation 4 ", "population 5 ");
    await shows(page, [FRAMED[0] + 20, FRAMED[1] + 20], GLIDER);
    await eventually(() => assert.equal(new URL(page.url()).searchParams.get("pattern"), "glider"));

    const [start, stop] = [[90, 24], [172, 24]];
    await page.mouse.click(...start);
    await titled(page, "running");
    await page.mouse.click(...start);
    await titled(page, "paused");
    await page.mouse.click(...stop);
    await titled(page, "generation 0 ");
  });

  test(`a seeded soup ends as it does natively on the ${engine} engine`, async (t) => {
    const page = await visit(t, `/life/?soup=0.4&seed=7&soup-size=257x200&rule=HighLife&${query}`);
    await titled(page, "generation 0 ", "paused", "seed 7");
    await press(page, "g", "3", "3", "3", "Enter");
    await titled(page, "generation 333 ", "paused");
    const saved = page.waitForEvent("download");
    await press(page, "Control+s", "Enter");

    const universe = engine === "hashlife" ? "--plane" : "--size 300";
    const words = `run --soup 0.4 --seed 7 --soup-size 257x200 --rule HighLife ${universe} --gens 333 -o -`.split(" ");
    assert.equal(readFileSync(await (await saved).path(), "utf8"), execFileSync(LIFE, words, { encoding: "utf8", stdio: "pipe" }));
  });
}

test("drawing, pasting and opening", async (t) => {
  const page = await visit(t, "/life/?pattern=bo$2bo$3o!&size=100&engine=gpu", { permissions: ["clipboard-read", "clipboard-write"] });
  const choosing = page.waitForEvent("filechooser", { timeout: 0 });
  await shows(page, FRAMED, GLIDER);
  await page.mouse.move(...over(0, 0));
  await page.mouse.down();
  await page.mouse.move(...over(4, 0));
  await page.mouse.up();
  await shows(page, FRAMED, ["OOOOO", ...GLIDER.slice(1)]);
  await eventually(() => assert.equal(new URL(page.url()).searchParams.get("pattern"), "5o$2bo$3bo$b3o!"));
  await press(page, "Control+z", "Control+a", "Control+c");
  await titled(page, "Copied 5");
  await eventually(async () => assert.match(await page.evaluate(() => navigator.clipboard.readText()), /bo\$2bo\$3o!/));
  await press(page, "Control+v");
  await eventually(async () => assert.doesNotMatch(await page.title(), /Copied/));
  await page.mouse.click(...over(12, 2));
  await shows(page, [FRAMED[0] + 200, FRAMED[1]], GLIDER);

  await press(page, "Control+o");
  await (await choosing).setFiles({ name: "row.rle.gz", mimeType: "application/gzip", buffer: gzipSync("x = 7, y = 1, rule = B36/S23\n7o!") });
  await titled(page, "row.rle.gz", "population 7 ", "B36/S23");
});

test("one finger draws, and two move the view", async (t) => {
  const page = await visit(t, "/life/?pattern=glider", { hasTouch: true });
  await shows(page, FRAMED, GLIDER);
  await page.touchscreen.tap(...over(0, 4));
  await titled(page, "population 6 ");

  const session = await page.context().newCDPSession(page);
  const touch = async (type, ...points) => {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  await touch("touchStart", [500, 500]);
  await touch("touchStart", [500, 500], [600, 500]);
  await touch("touchMove", [500, 400], [600, 400]);
  await touch("touchEnd");
  await shows(page, [FRAMED[0], FRAMED[1] - 100], [...GLIDER.slice(0, 4), "O...."]);
  await titled(page, "population 6 ");
});

test("after a lost device it replays its way back, and says so", async (t) => {
  const page = await visit(t, "/life/?pattern=glider&size=100&engine=gpu", {}, () => {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (wishes) {
      return (window.device = await request.call(this, wishes));
    };
  });
  await shows(page, FRAMED, GLIDER);
  await press(page, "Space", "Space", "Space", "Space");
  await page.mouse.click(...over(1, 1));
  await titled(page, "generation 4 ", "population 6 ");
  await page.evaluate(() => globalThis.device.destroy());
  await page.mouse.move(...over(9, 9));
  await titled(page, "GPU was lost", "generation 4 ", "population 6 ", "paused");
  await shows(page, [FRAMED[0] + 20, FRAMED[1] + 20], ["O....", ...GLIDER.slice(1)]);
});

test("the address's text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await visit(t, `/life/?size=64&rule=${encodeURIComponent(markup)}`);
  await titled(page, "the address cannot be followed", markup);
  assert.equal(await page.locator("img").count(), 0);
});

test("it runs in a frame of another site", async (t) => {
  const page = await visit(t, "/host.html");
  const frame = await (await page.waitForSelector("iframe")).contentFrame();
  await titled(frame, "glider", "paused");
  await page.mouse.click(600, 400, { button: "right" });
  await press(page, "Space");
  await titled(frame, "generation 1 ");
});

for (const [lack, prepare] of [
  ["WebGPU", () => delete Navigator.prototype.gpu],
  ["an adapter", () => (GPU.prototype.requestAdapter = async () => null)],
]) {
  test(`without ${lack}, the page says what to do`, async (t) => {
    const page = await visit(t, "/life/", {}, prepare);
    await page.getByText("This page needs WebGPU").waitFor();
  });
}
