import { INK, USE_COLOURS } from "./palette.ts";

export const STYLE = `
:root { color-scheme: dark; }
* { box-sizing: border-box; }
body { margin: 0; background: linear-gradient(#18234a, ${INK.page} 340px) no-repeat ${INK.page}; color: ${INK.text};
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1040px; margin: auto; padding: 28px 14px 40px; display: flex; flex-direction: column; gap: 14px; }
h1, h2, h3, p, ul, figure { margin: 0; padding: 0; }
h1 { font-size: clamp(22px, 5vw, 38px); line-height: 1.15; letter-spacing: -0.02em; }
h2 { font-size: 17px; }
h3 { font-size: 13px; font-weight: 500; color: ${INK.dim}; }
header { display: grid; gap: 8px; justify-items: start; padding: 0 4px 6px; }
header .lead { font-size: 18px; }
.dim, th, figcaption span, footer, .legend, li small { color: ${INK.dim}; }
.state { margin-top: 4px; padding: 5px 14px; border-radius: 18px; font-weight: 600; color: var(--c);
  border: 1px solid var(--c); }
.good { --c: ${USE_COLOURS.exposing}; } .unsure { --c: ${USE_COLOURS.overhead}; } .bad { --c: ${USE_COLOURS.faults}; }
section, .tile { background: ${INK.card}; border: 1px solid ${INK.line}; border-radius: 14px; padding: 14px; min-width: 0; }
section { display: flex; flex-direction: column; gap: 10px; }
section.unsure { border-color: var(--c); }
.tiles { display: grid; grid-template-columns: 1fr 1fr; gap: 14px; }
.tile b { display: block; font-size: 24px; line-height: 1.25; letter-spacing: -0.01em; }
.tile span { font-size: 13px; }
.columns, .trends { display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr); }
.details section { margin-bottom: 14px; break-inside: avoid; }
section > p.dim { font-size: 14px; }
.gallery { display: grid; gap: 12px; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); }
img { display: block; width: 100%; aspect-ratio: 3 / 2; object-fit: cover; border-radius: 8px; background: #000; }
figcaption { margin-top: 6px; font-size: 14px; } figcaption span { display: block; font-size: 12px; }
figure svg, section > div > svg { display: block; width: 100%; height: auto; color: ${INK.dim}; font-family: inherit; }
.wide { display: none; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 10px; font-size: 12px; }
i { display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 50%; }
.bar { display: flex; height: 14px; border-radius: 7px; overflow: hidden; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th { font-size: 11px; font-weight: 500; white-space: nowrap; }
th, td { padding: 5px 0 5px 8px; text-align: left; vertical-align: top; } tr > :first-child { padding-left: 0; }
td { border-top: 1px solid ${INK.line}; } td.same { border-top-color: transparent; }
.n { text-align: right; white-space: nowrap; }
ul { list-style: none; display: grid; gap: 8px; font-size: 14px; }
li { display: flex; gap: 10px; } li > span { min-width: 0; } li small { display: block; font-size: 12px; }
li b { flex: none; min-width: 4.1em; font-weight: 500; color: ${INK.dim}; font-variant-numeric: tabular-nums; }
.notes { white-space: pre-wrap; }
footer { font-size: 12px; text-align: center; }
@media (min-width: 720px) {
  main { padding: 40px 20px; }
  section, .tile { padding: 18px; }
  .tiles { grid-template-columns: repeat(4, 1fr); }
  .columns { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .trends { grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .gallery { grid-template-columns: repeat(auto-fill, minmax(230px, 1fr)); }
  .details { columns: 2; column-gap: 14px; }
  .wide { display: block; } .narrow { display: none; }
}
`;
