import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: ['tests/viewer/chromium.ts'],
    setupFiles: ['tests/support/no-credentials.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
