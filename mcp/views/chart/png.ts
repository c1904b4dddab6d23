import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const ZOOM = 1.5;

const readAsset = (specifier: string): Buffer => readFileSync(createRequire(import.meta.url).resolve(specifier));

await initWasm(readAsset("@resvg/resvg-wasm/index_bg.wasm"));
const fontBuffers = ["latin", "latin-ext", "greek", "cyrillic"].map((script) =>
  readAsset(`@fontsource/inter/files/inter-${script}-400-normal.woff2`),
);

export function rasterise(svg: string): Buffer {
  const renderer = new Resvg(svg, {
    font: { fontBuffers, defaultFontFamily: "Inter" },
    fitTo: { mode: "zoom", value: ZOOM },
  });
  const image = renderer.render();
  const png = Buffer.from(image.asPng());
  image.free();
  renderer.free();
  return png;
}
