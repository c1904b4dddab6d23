import { defineConfig } from "vitest/config";

// Generous limits: they only end a hung test. Speed is measured in bench/.
const limits = { testTimeout: 600_000, hookTimeout: 600_000 };

// Tests on the virtual clock import the build, which Node must load itself: a transform would take real time.
const server = { deps: { external: [/[\\/]dist[\\/]/] } };

// The part of "product" that needs no build, browser or opencode, and never waits on the real clock for long.
const FAST = [
  "test/*.test.ts",
  "test/{catalogue,frames,nina,plan,planner,release,sky,store,wishlist}/**/*.test.ts",
  "test/schedule/{behaviour,chart}.test.ts",
  "test/sequence/compiler.test.ts",
  "test/guard/{table,mount-link}.test.ts",
];
// These plan or play whole nights, or wait for a device.
const SLOW = [
  "test/{wishlist/cases,wishlist/limits,nina/site,frames/backyard,frames/one-count}.test.ts",
  "test/{catalogue/lines,catalogue/former,planner/plan-night}.test.ts",
];

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...limits,
          server,
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{reference,package,windows,siril}/**"],
        },
      },
      { test: { ...limits, name: "fast", include: FAST, exclude: SLOW, isolate: false } },
      { test: { testTimeout: 900_000, hookTimeout: 900_000, name: "windows", include: ["test/windows/**/*.test.ts"] } },
      { test: { ...limits, name: "reference", include: ["test/reference/**/*.test.ts"] } },
      { test: { ...limits, name: "siril", include: ["test/siril/**/*.test.ts"] } },
      { test: { testTimeout: 1_200_000, name: "package", include: ["test/package/**/*.test.ts"] } },
    ],
  },
});
