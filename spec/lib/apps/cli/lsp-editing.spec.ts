import test from 'ava';
import fc from 'fast-check';
import type {
  CodeAction,
  CompletionItem,
  DocumentSymbol,
  Location,
  WorkspaceEdit,
} from 'vscode-languageserver-protocol/node';
import { readSample, startClient } from '../../../support/language-client.js';
import { STAFF_METAMODEL } from '../../../support/staff.js';

const BASE = `import 'm.ecore'
context Person
  def: rank(limit : Integer) : Integer = age.min(limit)
  inv ranked: friends->forAll(friend | friend.rank(3) <= rank(3)) -- rank
context Manager
  def: rank(limit : Integer) : Integer = limit
context Firm
  def: rank(limit : Integer) : Integer = 0
`;
const MAIN = "import '../base.ocl'\r\ncontext Firm inv: staff.rank(1)->sum() > rank(1) and staff.age->notEmpty()";
const STAFF = { 'm.ecore': STAFF_METAMODEL, 'base.ocl': BASE, 'more/main.ocl': MAIN };
const SHOP = readSample('shop/shop.oclinecore');

const formatOutline = (symbols: DocumentSymbol[]): string =>
  symbols.map(({ name, children }) => (children?.length ? `${name}(${formatOutline(children)})` : name)).join(' ');

test.serial(
  'the outline lists the contexts and clauses of OCL, and the classes and members of a metamodel',
  async (t) => {
    const client = await startClient(t, { ...STAFF, 'shop.oclinecore': SHOP });
    const getOutline = async (name: string) => {
      await client.setText(name);
      return formatOutline(await client.sendRequest('documentSymbol', name));
    };
    t.is(await getOutline('base.ocl'), 'Person(rank ranked) Manager(rank) Firm(rank)');
    t.is(
      await getOutline('shop.oclinecore'),
      'shop(Order(budget items total withinBudget) Item(name price size order discountedPrice) Size(small large))',
    );
  },
);

test.serial(
  'references include overrides and importing files, but not an unrelated member of the same name',
  async (t) => {
    const client = await startClient(t, STAFF);
    const listReferences = async (name: string, marker: string, includeDeclaration: boolean) => {
      await client.setText(name);
      const locations = await client.sendRequest<Location[]>('references', name, marker, {
        context: { includeDeclaration },
      });
      return locations.map(client.formatLocation).join(' ');
    };
    t.is(
      await listReferences('base.ocl', 'friend.ra|nk', true),
      'base.ocl:3 base.ocl:4 base.ocl:4 base.ocl:6 more/main.ocl:2',
    );
    t.is(await listReferences('base.ocl', 'min(|limit)', false), 'base.ocl:3');
    t.is(await listReferences('m.ecore', '"a|ge"', false), 'base.ocl:3 more/main.ocl:2');
  },
);

test.serial('rename changes a definition with its overrides in all files, and a variable in its scope', async (t) => {
  const client = await startClient(t, STAFF);
  await client.setText('base.ocl');
  const rename = async (marker: string, newName: string) =>
    client.applyEdit(await client.sendRequest<WorkspaceEdit>('rename', 'base.ocl', marker, { newName }));
  t.deepEqual(await rename('def: r|ank', 'grade'), {
    'base.ocl': BASE.replace(/rank\((?!.* = 0)/g, 'grade('),
    'more/main.ocl': MAIN.replace('staff.rank', 'staff.grade'),
  });
  t.deepEqual(await rename('(fr|iend ', 'other'), { 'base.ocl': BASE.replace(/friend\b/g, 'other') });
});

test.serial(
  'rename refuses a metamodel element, a keyword, a name that is in use, and an occurrence behind an error',
  async (t) => {
    const client = await startClient(t, STAFF);
    await client.setText('base.ocl');
    const assertRefusal = (marker: string, newName: string, message: RegExp) =>
      t.throwsAsync(client.sendRequest('rename', 'base.ocl', marker, { newName }), { message });
    await assertRefusal('a|ge.min', 'years', /declared in a metamodel/);
    await assertRefusal('min(|limit)', 'if', /is not a name/);
    await assertRefusal('min(|limit)', 'age', /already in use/);
    await client.setText('more/main.ocl', MAIN.replace('staff.rank', 'stuff.rank'));
    await assertRefusal('def: r|ank', 'grade', /An error hides .*main\.ocl:2/);
    await client.setText('base.ocl', `${BASE}context Manager def: age : Integer = 1`);
    await assertRefusal('def: a|ge', 'years', /declared in a metamodel/);
  },
);

test.serial('rename refuses the name of a feature, and a use behind an unterminated string or comment', async (t) => {
  const client = await startClient(t, STAFF);
  const assertRefusal = async (clauses: string, newName: string, message: RegExp) => {
    await client.setText('base.ocl', `import 'm.ecore' context Person def: score : Integer = 1\n${clauses}`);
    await t.throwsAsync(client.sendRequest('rename', 'base.ocl', 's|core', { newName }), { message });
  };
  await assertRefusal('inv: score > 0', 'age', /already in use/);
  await assertRefusal('inv: score > 0', 'budget', /already in use/);
  await assertRefusal("inv: name = 'a\ninv: score > 0", 'grade', /An error hides .*base\.ocl:2/);
  await assertRefusal('/* inv: score > 0', 'grade', /An error hides .*base\.ocl:2/);
});

test.serial('rename changes each form of a call of a static definition', async (t) => {
  const text =
    "import 'm.ecore' context Person static def: one() : Integer = 1 inv: Person::one() = Person.one() + one()";
  const client = await startClient(t, { ...STAFF, 'base.ocl': text });
  await client.setText('base.ocl');
  const edit = await client.sendRequest<WorkspaceEdit>('rename', 'base.ocl', 'o|ne', { newName: 'unit' });
  t.deepEqual(client.applyEdit(edit), { 'base.ocl': text.replaceAll('one(', 'unit(') });
});

test.serial('rename refuses a definition that occurs in SOIL, except in a comment or in another project', async (t) => {
  const client = await startClient(t, {
    'm.use': 'model M class A attributes size : Integer operations\ngrow() begin self.size := self.inBody end end',
    'a.ocl': 'context A def: inBody : Integer = 1 def: inScript : Integer = 2 def: unused : Integer = 3',
    'scripts/a.soil': "!new A('a') -- unused\n? a.inScript",
    'other/oclkit.config.json': '{ "files": ["."] }',
    'other/n.use': 'model N class B attributes unused : Integer end',
    'other/b.soil': "!new B('b')\n!b.unused := 1",
  });
  await client.setText('a.ocl');
  const rename = (marker: string) => client.sendRequest<WorkspaceEdit>('rename', 'a.ocl', marker, { newName: 'other' });
  await t.throwsAsync(rename('in|Body'), { message: /occurs in SOIL at .*m\.use:2/ });
  await t.throwsAsync(rename('in|Script'), { message: /occurs in SOIL at .*a\.soil:2/ });
  t.regex(client.applyEdit(await rename('un|used'))['a.ocl'], /def: other :/);
});

test.serial(
  'rename leaves a document that has its own definition of the name, and changes those that import it',
  async (t) => {
    const header = "import '../m.ecore'\n";
    const importer = `${header}import '../base.ocl'\ncontext Person inv: rank(1) > 0`;
    const importers = { ...STAFF, 'more/a.ocl': importer, 'more/b.ocl': importer };
    const separate = `${header}context Person def: rank(limit : Integer) : Integer = 1 inv: rank(1) > 0`;
    for (const files of [importers, { ...importers, 'more/c.ocl': separate }]) {
      const client = await startClient(t, files);
      await client.setText('base.ocl');
      const edit = await client.sendRequest<WorkspaceEdit>('rename', 'base.ocl', 'def: r|ank', { newName: 'grade' });
      t.deepEqual(Object.keys(client.applyEdit(edit)).sort(), [
        'base.ocl',
        'more/a.ocl',
        'more/b.ocl',
        'more/main.ocl',
      ]);
    }
  },
);

test.serial('quick fixes apply the suggestions of diagnostics', async (t) => {
  const client = await startClient(t, STAFF);
  const cases = [
    ['boss.|agee > 1', 'boss.age > 1'],
    ['|Persn.allInstances()->notEmpty()', 'Person.allInstances()->notEmpty()'],
    ['level = Level::|senor', 'level = Level::senior'],
    ['name.|size > 1', 'name.size() > 1'],
    ['name->|toUpper() = name', 'name.toUpper() = name'],
    ['boss.|notEmpty()', 'boss->notEmpty()'],
    ['boss.|age() > 1', 'boss.age > 1'],
    ['boss.|budget > 1', 'boss.oclAsType(Manager).budget > 1'],
    ['age > 1 |AND true', 'age > 1 and true'],
  ];
  for (const [marker, expected] of cases) {
    await client.setText('a.ocl', `context Person inv: ${marker.replace('|', '')}`);
    await client.waitForDiagnostics('a.ocl');
    const actions = await client.sendRequest<CodeAction[]>('codeAction', 'a.ocl', marker, {
      context: { diagnostics: [] },
    });
    t.deepEqual(
      actions.map(({ edit }) => client.applyEdit(edit!)),
      [{ 'a.ocl': `context Person inv: ${expected}` }],
      marker,
    );
  }
});

test.serial('embedded OCL has hover and definitions in OCLinEcore, Emfatic, Ecore and USE', async (t) => {
  const client = await startClient(t, {
    'a/shop.oclinecore': SHOP.replaceAll('\n', '\r\n'),
    'b/shop.emf': readSample('shop/shop.emf'),
    'c/library.ecore': readSample('library/library.ecore'),
    'd/m.use': 'model M\nclass A attributes\n  size : Integer\nend\nconstraints context A inv: self.size > 0',
  });
  const cases = [
    ['a/shop.oclinecore', 'items.pr|ice', 'Item::price : Integer', 15],
    ['a/shop.oclinecore', '+ |total.', 'Order::total : Integer', 7],
    ['a/shop.oclinecore', '<= budget|;', 'Order::budget : Integer', 5],
    ['a/shop.oclinecore', ': S|ize[', 'enumeration shop::Size', 25],
    ['b/shop.emf', 'items.pr|ice', 'Item::price : Integer', 17],
    ['c/library.ecore', 'cop|ies', 'Book::copies : Integer', undefined],
    ['d/m.use', 'self.s|ize', 'A::size : Integer', 3],
  ] as const;
  for (const [name, marker, declaration, line] of cases) {
    await client.setText(name);
    const hover = await client.sendRequest<{ contents: { value: string } }>('hover', name, marker);
    t.is(hover.contents.value.split('\n')[0], declaration);
    if (line) t.is(client.formatLocation(await client.sendRequest('definition', name, marker)), `${name}:${line}`);
  }
});

test.serial('embedded OCL in OCLinEcore has completion, also where it is empty or unfinished', async (t) => {
  const client = await startClient(t, {});
  const cases = [
    ['invariant a: items->select(i | i.^', 'price'],
    ['invariant a: items->select(i | i.pr^ > 0)->isEmpty();', 'price'],
    ['invariant a: ^;', 'budget'],
    ['invariant a: budget > ^ ;', 'total'],
    ["invariant a('Costs ' + items.^): true;", 'name'],
    ['operation f(limit : Integer) : Boolean { body: li^; }', 'limit'],
  ];
  for (const [member, expected] of cases) {
    await client.setText('shop.oclinecore', SHOP.replace(/invariant .*/, member.replace('^', '')));
    const marker = member.replace(/.*\| /, '').replace('^', '|');
    const items = await client.sendRequest<CompletionItem[]>('completion', 'shop.oclinecore', marker);
    t.true(
      items.some(({ label }) => label === expected),
      member,
    );
  }
});

test.serial('every request is answered at any position of a document with a random range deleted', async (t) => {
  const files = { ...STAFF, 'shop/shop.oclinecore': SHOP };
  const client = await startClient(t, files);
  const edits = fc.tuple(fc.constantFrom('base.ocl', 'shop/shop.oclinecore'), fc.nat(2000), fc.nat(12));
  for (const [name, position, length] of fc.sample(edits, { seed: 1, numRuns: 16 })) {
    const offset = position % files[name].length;
    const head = files[name].slice(0, offset).replaceAll('|', ' ');
    await client.setText(name, head + files[name].slice(offset + length));
    t.notRegex(JSON.stringify(await client.waitForDiagnostics(name)), /The check failed/);
    for (const method of ['completion', 'hover', 'definition', 'references', 'documentSymbol', 'codeAction'])
      await t.notThrowsAsync(client.sendRequest(method, name, `${head}|`, { context: {} }), `${method} ${offset}`);
  }
});
