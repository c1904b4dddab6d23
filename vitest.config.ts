import { defineConfig } from "vitest/config";

// Generous limits: they only end a hung test. Speed is measured in bench/.
const limits = { testTimeout: 180_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...limits, name: "product", include: ["test/**/*.test.ts"], exclude: ["test/reference/**"] } },
      { test: { ...limits, name: "reference", include: ["test/reference/**/*.test.ts"] } },
    ],
  },
});
