// No test, and no process that a test starts, may see this machine's keys or reach its services.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|AWS_|TEMPORAL_|GITHUB_|GH_|EVALPIPE_STORE)|^(https?|all)_proxy$/i.test(name))
    delete process.env[name];
}
// Nor may a Temporal profile on this machine point them at a cluster.
process.env.TEMPORAL_CONFIG_FILE = '/no/such/temporal.toml';
