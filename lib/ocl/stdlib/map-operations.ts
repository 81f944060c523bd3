import { js } from './code.js';
import type { LibraryOperation } from './entry.js';

export const MAP_OPERATIONS: readonly LibraryOperation[] = [
  { signature: 'Map(K, V)->size() : Integer', doc: 'The number of keys.', code: ([map]) => js`${map}.entries.size` },
  {
    signature: 'Map(K, V)->isEmpty() : Boolean',
    doc: 'Whether it has no key.',
    code: ([map]) => js`${map}.entries.size === 0`,
  },
  {
    signature: 'Map(K, V)->notEmpty() : Boolean',
    doc: 'Whether it has a key.',
    code: ([map]) => js`${map}.entries.size > 0`,
  },
  { signature: 'Map(K, V)->keys() : Set(K)', doc: 'The keys.', run: 'getMapKeys' },
  { signature: 'Map(K, V)->values() : Bag(V)', doc: 'The values.', run: 'getMapValues' },
  {
    signature: 'Map(K, V)->at(key : K) : V',
    doc: 'The value of a key; invalid if absent.',
    run: 'findMapValue',
    canFail: true,
  },
  {
    signature: 'Map(K, V)->includes(key : K) : Boolean',
    doc: 'Whether it has the key.',
    code: ([map, key]) => js`findMapValue(${map}, ${key}) !== undefined`,
  },
  {
    signature: 'Map(K, V)->excludes(key : K) : Boolean',
    doc: 'Whether it lacks the key.',
    code: ([map, key]) => js`findMapValue(${map}, ${key}) === undefined`,
  },
  { signature: 'Map(K, V)->includes(key : K, value : V) : Boolean', doc: 'Whether it has the entry.', run: 'hasEntry' },
  {
    signature: 'Map(K, V)->excludes(key : K, value : V) : Boolean',
    doc: 'Whether it lacks the entry.',
    code: ([map, key, value]) => js`!hasEntry(${map}, ${key}, ${value})`,
  },
  {
    signature: 'Map(K, V)->includesValue(value : V) : Boolean',
    doc: 'Whether some key has the value.',
    code: ([map, value]) => js`includesElement(getMapValues(${map}), ${value})`,
  },
  {
    signature: 'Map(K, V)->excludesValue(value : V) : Boolean',
    doc: 'Whether no key has the value.',
    code: ([map, value]) => js`!includesElement(getMapValues(${map}), ${value})`,
  },
  {
    signature: 'Map(K, V)->includesAll(keys : Collection(K)) : Boolean',
    doc: 'Whether it has all the keys.',
    code: ([map, keys]) => js`${keys}.items.every((key) => findMapValue(${map}, key) !== undefined)`,
  },
  {
    signature: 'Map(K, V)->excludesAll(keys : Collection(K)) : Boolean',
    doc: 'Whether it has none of the keys.',
    code: ([map, keys]) => js`${keys}.items.every((key) => findMapValue(${map}, key) === undefined)`,
  },
  {
    signature: 'Map(K, V)->includesMap(other : Map(K, V)) : Boolean',
    doc: 'Whether it has all entries of the other.',
    code: ([map, other]) => js`countSharedEntries(${map}, ${other}) === ${other}.entries.size`,
  },
  {
    signature: 'Map(K, V)->excludesMap(other : Map(K, V)) : Boolean',
    doc: 'Whether it has no entry of the other.',
    code: ([map, other]) => js`countSharedEntries(${map}, ${other}) === 0`,
  },
  {
    signature: 'Map(K, V)->including(key : K, value : V) : Map(K, V)',
    doc: 'The source with `key` mapped to `value`.',
    run: 'putEntry',
  },
  {
    signature: 'Map(K, V)->includingMap(other : Map(K, V)) : Map(K, V)',
    doc: 'The source with all entries of `other` added.',
    code: ([map, other]) => js`createMap([...getMapEntries(${map}), ...getMapEntries(${other})])`,
  },
  {
    signature: 'Map(K, V)->excluding(key : K) : Self',
    doc: 'The source without `key`.',
    code: ([map, key]) => js`excludeKeys(${map}, new Collection('Set', [${key}]))`,
  },
  {
    signature: 'Map(K, V)->excluding(key : K, value : V) : Self',
    doc: 'The source without the entry that maps `key` to `value`.',
    code: ([map, key, value]) => js`excludeEntries(${map}, createMap([[${key}, ${value}]]))`,
  },
  {
    signature: 'Map(K, V)->excludingAll(keys : Collection(K)) : Self',
    doc: 'The source without the given keys.',
    run: 'excludeKeys',
  },
  {
    signature: 'Map(K, V)->excludingMap(other : Map(K, V)) : Self',
    doc: 'The source without the entries of `other`.',
    run: 'excludeEntries',
  },
];
