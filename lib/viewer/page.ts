import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Snapshot } from '../../schemas/viewer.ts';
import { builtFile } from '../package.ts';
import { SIMULATED } from '../reports/notes.ts';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#3b5bdb"/><path d="m4 8.5 3 3 5-7" fill="none" stroke="#fff" stroke-width="2"/></svg>`;

export interface Page {
  html: string;
  policy: string;
}

/** The viewer as one document. With a snapshot it may make no request at all; without, only to its own server. */
export async function buildPage(snapshot?: Snapshot): Promise<Page> {
  const script = await readFile(builtFile('viewer/main.js'), 'utf8');
  const style = await readFile(builtFile('viewer/main.css'), 'utf8');
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    'img-src data:',
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  // With no `<` left in it, no text can end the element that holds it.
  const data = snapshot && JSON.stringify(snapshot).replaceAll('<', '\\u003c');

  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>evalpipe</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
</head>
<body>
<noscript><p>${snapshot ? headline(snapshot) : ''}</p>This page needs JavaScript. <code>evalpipe report</code> prints the same results as text.</noscript>
<div id="app"></div>
${data ? `<script type="application/json" id="snapshot">${data}</script>` : ''}
<script>${script}</script>
</body>
</html>
`;
  return { html, policy };
}

/** For a preview that runs no scripts. */
function headline({ overview: { summary } }: Snapshot): string {
  const text = `${summary.pipeline}: ${summary.decision}${summary.simulated ? ` ${SIMULATED}` : ''}`;
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

function hashSource(content: string): string {
  return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
}
