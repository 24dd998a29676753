import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: ['tests/viewer/chromium.ts'],
    setupFiles: ['tests/support/no-credentials.ts'],
    // End-to-end tests spend much of their time waiting, so more run at once than a small machine has cores.
    maxWorkers: 4,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
