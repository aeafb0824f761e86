// Plays the example to a win in Chromium. SCREENSHOT names a file for a picture of the fight.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { test } from 'node:test';

import { chromium } from 'playwright-core';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.png': 'image/png' };

async function serveRepository() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname;
    const file = await readFile(new URL(`../../..${path}`, import.meta.url)).catch(() => null);
    response.writeHead(file ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

test('the example is won with the mouse', async (context) => {
  const server = await serveRepository();
  context.after(() => server.close());
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim() });
  context.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('response', (response) => response.ok() || errors.push(response.url()));
  await page.goto(`http://127.0.0.1:${server.address().port}/bindings/js/example/index.html`);
  await page.getByText('Three raiders').waitFor();

  const box = await page.locator('canvas').boundingBox();
  const tile = (x, y) => [box.x + (x + 0.5) * 25, box.y + (y + 0.5) * 25];
  await page.mouse.move(...tile(7, 4));
  await page.mouse.down();
  await page.mouse.move(...tile(11, 12));
  await page.mouse.up();
  await page.getByRole('button', { name: /attack.move/i }).click();
  await page.mouse.click(...tile(28, 7));
  if (process.env.SCREENSHOT) await page.waitForTimeout(6000).then(() => page.screenshot({ path: process.env.SCREENSHOT }));
  await page.getByText('You have won.').waitFor({ timeout: 120_000 });
  assert.deepEqual(errors, []);
});
