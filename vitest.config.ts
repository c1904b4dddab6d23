import { defineConfig } from "vitest/config";

// Generous limits: they only end a hung test. Speed is measured in bench/.
const limits = { testTimeout: 180_000, hookTimeout: 300_000 };

// Tests on the virtual clock import the build, which Node must load itself: a transform would take real time.
const server = { deps: { external: [/[\\/]dist[\\/]/] } };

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
          exclude: ["test/{reference,package}/**"],
        },
      },
      { test: { ...limits, name: "reference", include: ["test/reference/**/*.test.ts"] } },
      { test: { testTimeout: 1_200_000, name: "package", include: ["test/package/**/*.test.ts"] } },
    ],
  },
});
