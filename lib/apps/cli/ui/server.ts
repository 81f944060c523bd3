import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { resolveBuiltFile } from '../installation.js';

/**
 * What the HTTP server serves: a file URL or a literal text for each URL path relative to the page. Requests are only
 * looked up in this map, so they cannot reach any other file.
 */
export type Resources = ReadonlyMap<string, URL | string>;

const LOOPBACK = '127.0.0.1';

/** The accepted Host headers. Any port is allowed, for tunnels. Other names are rejected, to prevent DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const CONTENT_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
};

const HEADERS = {
  'Cache-Control': 'no-store',
  // The page's Web Workers need `unsafe-eval`, because they compile OCL and Graphviz's WebAssembly at run time. For the
  // page itself, index.html declares a stricter policy.
  'Content-Security-Policy': "default-src 'self' 'unsafe-eval' 'unsafe-inline'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/**
 * Starts the server and returns the page's URL. The URL contains a secret, since other users of the computer can also
 * reach its loopback interface.
 */
export async function startServer(model: Resources, port: number): Promise<string> {
  const base = `/${randomBytes(12).toString('base64url')}/`;
  const resources = new Map(
    [...(await collectPageResources()), ...model].map(([path, resource]) => [base + path, resource]),
  );
  const server = createServer(async (request, response) => {
    const [status, body, type = 'text/plain'] = await handleRequest(request, resources);
    response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`;
    throw new OclError({ message: `Port ${port} ${cause}. Leave out --port to get a free one.` });
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${base}`;
}

async function collectPageResources(): Promise<Resources> {
  const directory = fileURLToPath(resolveBuiltFile('web'));
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return new Map(files.map((file) => [relative(directory, file).replaceAll(sep, '/'), pathToFileURL(file)]));
}

async function handleRequest(
  { headers, method, url = '' }: IncomingMessage,
  resources: Resources,
): Promise<[status: number, body: string | Buffer, type?: string]> {
  if (!LOOPBACK_HOST.test(headers.host ?? '')) return [403, 'The workbench answers only to localhost.'];
  if (method !== 'GET' && method !== 'HEAD') return [405, 'The workbench only hands out files.'];
  const path = url.split('?')[0].replace(/\/$/, '/index.html');
  const resource = resources.get(path);
  const body = resource instanceof URL ? await readFile(resource).catch(() => undefined) : resource;
  if (body === undefined) return [404, 'There is nothing here. Open the address that oclkit ui printed.'];
  return [200, body, CONTENT_TYPES[extname(path)]];
}
