import { win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { host } from '#host';
import { FileLocator } from '../../../../lib/io/loading/file-locator.js';
import { createDiskFile } from '../../../../lib/io/loading/input-file.js';
import { resolveUri, toRelativeUri } from '../../../../metamodel/identity/uri.js';

const toUri = (path: string): string => resolveUri(pathToFileURL(path, { windows: true }).href, 'file:///');

test('toRelativeUri is relative exactly where path.win32 is, and resolves back to its target', (t) => {
  const roots = ['C:\\', 'D:\\', '\\\\server\\models\\', '\\\\server\\backup\\', '\\\\other\\models\\'];
  const paths = roots.flatMap((root) => [`${root}a.xmi`, `${root}my project\\data\\b.xmi`]);
  for (const from of paths) {
    for (const to of paths) {
      const reference = toRelativeUri(toUri(to), toUri(from));
      const isSameRoot = win32.parse(from).root === win32.parse(to).root;
      const relativePath = win32.relative(win32.dirname(from), to).replaceAll('\\', '/');
      t.is(reference, isSameRoot ? encodeURI(relativePath) : toUri(to));
      t.is(resolveUri(reference, toUri(from)), toUri(to));
    }
  }
  t.is(toRelativeUri(toUri('c:\\a\\b.xmi'), toUri('C:\\a\\c.xmi')), 'b.xmi');
});

test('FileLocator opens files on the network share of an input, and on no other share', (t) => {
  const original = { ...host };
  t.teardown(() => Object.assign(host, original));
  const requestedUris: string[] = [];
  const getStatus = (uri: string) => requestedUris.push(uri) && { kind: 'file', size: 1 };
  Object.assign(host, { getStatus, toPath: String });
  const base = toUri('\\\\server\\models\\a.xmi');
  const locator = new FileLocator([createDiskFile('a.xmi', base, 1)]);
  t.is(locator.locateFile('parts/b.xmi', base)?.uri, 'file://server/models/parts/b.xmi');
  for (const reference of ['../backup/b.xmi', 'file://other/models/b.xmi', 'file:////other/models/b.xmi'])
    t.is(locator.locateFile(reference, base), undefined);
  t.deepEqual(requestedUris, ['file://server/models/parts/b.xmi']);
});
