/** A line of CometEls.txt for a made-up comet. From the default site it stands high on November evenings in 2026. */
export function cometLine(changes: object = {}) {
  const orbit = {
    name: "901P/Example",
    q: 1.5,
    e: 0.6,
    peri: 20,
    node: 10,
    incl: 25,
    day: "2026 11  9.5000",
    epoch: "20261101",
    ...changes,
  };
  const angles = [orbit.peri, orbit.node, orbit.incl].map((deg) => deg.toFixed(4).padStart(8));
  const cells = [
    orbit.q.toFixed(6).padStart(9),
    orbit.e.toFixed(6),
    ...angles,
    orbit.epoch.padEnd(8),
    " 9.0",
    " 4.0",
    orbit.name.padEnd(56),
  ];
  return `0901P         ${orbit.day} ${cells.join("  ").replace("9.0   4.0", "9.0  4.0")} MPEC 2026-V01\n`;
}
