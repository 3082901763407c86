import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    reporters: ["default", "./test/support/count-reporter.ts"],
    // Tests must neither fill the user's cache nor pass by what is in it. Those of the cache give it a folder of their own.
    env: { GLEANERY_OCR_CACHE_MB: "0" },
    // Tests mostly wait for a command or a browser, so no core is kept free.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
