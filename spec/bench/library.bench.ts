// Every operation and iterator of the standard library, on operands of three sizes. Times are per element.
import { Bench } from 'tinybench';
import { load } from '../../lib/index.js';
import { getEntryName, type LibraryEntry } from '../../lib/ocl/stdlib/entry.js';
import { LIBRARY_SECTIONS } from '../../lib/ocl/stdlib/operation-table.js';

const SIZES = [10, 1000, 100_000];
const SIZED_SECTIONS = ['String', 'Collections', 'Sequence and OrderedSet', 'Iterators', 'Map'];

const BODIES: Record<string, string> = {
  forAll: 'x | x > 0',
  exists: 'x | x < 0',
  one: 'x | x < 0',
  any: 'x | x < 0',
  select: 'x | x.mod(2) = 0',
  reject: 'x | x.mod(2) = 0',
  closure: 'x | x.div(2)',
  iterate: 'x; r : Set(Integer) = Set{} | r->including(x)',
};

const ARGUMENTS: Record<string, string> = { String: "'ab'", Integer: '2', Boolean: 'true', T: '7', K: '7', V: '7' };

/** Returns one OCL call of `entry` for each source type that it accepts. */
function createCalls(entry: LibraryEntry): string[] {
  const name = getEntryName(entry);
  const [, source, parameters] = /^(\w+).*?(?:\.|->)[^(]+\((.*?)\) : /.exec(entry.signature)!;
  const getArgument = (type: string) =>
    ARGUMENTS[type] ?? (type === 'Map' ? 'map' : name === 'product' ? 'Set{1, 2}' : 'other');
  const argumentList = parameters.includes('|')
    ? (BODIES[name] ?? 'x | 0 - x')
    : [...parameters.matchAll(/: (\w+)/g)].map(([, type]) => getArgument(type)).join(', ');
  if (source === 'String') return [`text._'${name}'(${argumentList})`];
  if (source === 'Map') return [`map->${name}(${argumentList})`];
  const kinds = /^C/.test(source) ? (entry.collectionKinds ?? ['Set', 'Sequence']) : [source];
  return kinds.map((kind) => `a${kind}->_'${name}'(${argumentList})`);
}

const calls = SIZED_SECTIONS.flatMap((section) => LIBRARY_SECTIONS[section])
  .filter(({ doc, dialect }) => doc && !dialect)
  .flatMap(createCalls);

/** Defines the operands as derived properties. A state caches those, so only the operation itself is timed. */
function createOperandDefinitions(size: number): string {
  const scattered = `Sequence{1..${size}}->collect(n | (n * 7919).mod(1000003))`;
  const kinds = ['Set', 'Sequence', 'OrderedSet'].map(
    (kind) => `def: a${kind} : ${kind}(Integer) = ${scattered}->as${kind}()`,
  );
  return `context ecore::EPackage ${kinds.join('\n')}
    def: other : Set(Integer) = aSet->collect(n | n + n.mod(2))->asSet()
    def: map : Map(Integer, Integer) = aSet->collectBy(n | n)
    def: text : String = Sequence{1..${size}}->iterate(n; s : String = '' | s + 'ab c'.at(n.mod(4) + 1))`;
}

const EMPTY_PACKAGE = '<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="p" nsURI="urn:p"/>';
const rows: Record<string, Record<string, number>> = {};
for (const size of SIZES) {
  const model = await load([
    { name: 'p.ecore', text: EMPTY_PACKAGE },
    { name: 'operands.ocl', text: createOperandDefinitions(size) },
  ]);
  const bench = new Bench({ time: 20, iterations: 3, warmupTime: 10, warmupIterations: 2, throws: true });
  const repeatCount = Math.ceil(1000 / size);
  for (const call of calls) {
    // The loop amortizes the overhead of `evaluate`. The source depends on `i`, so the optimizer cannot hoist the call.
    const query = `Sequence{1..${repeatCount}}->select(i | let r = (if i > 0 then self else null endif).${call} in r <> null or r = null or true)->size()`;
    bench.add(call, () => model.evaluate(query, { self: '/' }));
  }
  for (const { name, result } of await bench.run()) {
    const nanoseconds = (result!.latency.p50! * 1e6) / (size * repeatCount);
    (rows[name.replace(/_'(.*?)'/, '$1')] ??= {})[`ns of ${size}`] = Number(nanoseconds.toPrecision(2));
  }
}
console.table(rows);
