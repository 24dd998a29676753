const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `npx` passes on a signal that its whole process group has had already, so one Ctrl-C comes twice. */
const ECHO_MS = 500;

/** Calls `listener` once for each time that the process is asked to stop. Returns a function that restores the default handling. */
export function onStopRequest(listener: (signal: NodeJS.Signals, isRepeat: boolean) => void): () => void {
  let firstAt: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    const isRepeat = firstAt !== undefined;
    firstAt ??= performance.now();
    if (!isRepeat || performance.now() - firstAt > ECHO_MS) listener(signal, isRepeat);
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  return () => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}
