import { runInNewContext } from 'node:vm';
import test from 'ava';
import { buildEClass, buildElement, buildEPackage } from '../../../support/ecore-text.js';
import { catchViolation, compileRules } from './support.js';

const RULES = `
  context Person inv alive: age >= 0 and best() >= 0
  context Child inv young: age < 18
  context Person::grow(years : Integer) : Integer
    pre forwards: years >= 0
    post older: age = age@pre + years and result = age`;

function defineClasses(contract = (target) => target) {
  @contract
  class Person {
    #best = 1;

    constructor(age = 0) {
      this.age = -1;
      this.setAge(-2);
      this.setAge(age);
    }

    static aged(age) {
      const person = new this();
      person.age = age;
      return person;
    }

    setAge(age) {
      this.age = age;
    }

    set years(age) {
      this.age = age;
    }

    grow(years) {
      this.setAge(-1 - this.age);
      this.setAge(years - 1 - this.age);
      return this.age;
    }

    best() {
      return this.#best;
    }

    run(action) {
      return action(this);
    }

    _quietly(age) {
      this.age = age;
    }
  }

  @contract
  class Child extends Person {}

  return { Person, Child };
}

const APPROACHES = {
  woven: ({ weave }) => weave(defineClasses()).classes,
  decorated: ({ contract }) => defineClasses(contract),
};

for (const [approach, createClasses] of Object.entries(APPROACHES)) {
  const createFixture = async () => {
    const contracts = await compileRules(RULES);
    return { ...contracts, ...createClasses(contracts) };
  };

  test(`${approach}: invariants hold after construction and around the outermost call on an object`, async (t) => {
    const { Person } = await createFixture();
    t.like(
      catchViolation(() => new Person(-1)),
      { constraint: 'Person::alive', when: 'after construction' },
    );
    const [ada, bob] = [new Person(3), new Person()];
    t.is(ada.grow(2), 5);
    t.is(catchViolation(() => ada.run(() => bob.setAge(-1))).object, bob);
    t.is(catchViolation(() => (ada.years = -1)).when, 'after setting years');
    t.is(catchViolation(() => ada.best()).when, 'before best()');
    t.notThrows(() => ada._quietly(-5));
    t.true(ada instanceof Person && ada.constructor.name === 'Person');
  });

  test(`${approach}: a violated precondition throws an error with its source location`, async (t) => {
    const { Person } = await createFixture();
    const message =
      'Precondition Person::grow::forwards fails for Person { age: 3 }. It does not hold.\n  rules.ocl:5: years >= 0';
    t.throws(() => new Person(3).grow(-1), { name: 'ContractViolation', message });
    t.like(
      catchViolation(() => new Person(3).grow('1')),
      { result: 'wrong type', property: 'Person::grow::years' },
    );
  });

  test(`${approach}: contracts are inherited, including by a subclass that is not woven or decorated`, async (t) => {
    const { Person, Child } = await createFixture();
    t.is(catchViolation(() => new Child(17).grow(1)).constraint, 'Child::young');
    t.is(catchViolation(() => new Child(-1)).constraint, 'Person::alive');
    class Ageless extends Person {
      grow() {
        return this.age;
      }
    }
    t.is(catchViolation(() => new Ageless(1).grow(1)).constraint, 'Person::grow::older');
  });

  test(`${approach}: a subclass constructor may initialize fields that the invariants read`, async (t) => {
    const { Person } = await createFixture();
    class Champion extends Person {
      #record = this.age - 1;

      best() {
        return this.#record;
      }
    }
    t.is(new Champion(1).grow(1), 2);
    t.is(catchViolation(() => new Champion(-1)).when, 'after construction');
    t.is(catchViolation(() => new Champion(0).grow(1)).when, 'before grow()');
  });

  test(`${approach}: the object returned by a static method is checked`, async (t) => {
    const { Person } = await createFixture();
    t.is(Person.aged(2).age, 2);
    t.is(catchViolation(() => Person.aged(-1)).when, 'after Person.aged()');
  });

  test(`${approach}: the error thrown by a method propagates, and later calls are still checked`, async (t) => {
    const { Person } = await createFixture();
    const [ada, error] = [new Person(), new RangeError('mine')];
    const corruptAndThrow = () => {
      ada.age = -1;
      throw error;
    };
    t.throws(() => ada.run(corruptAndThrow), { is: error });
    t.is(catchViolation(() => ada.best()).constraint, 'Person::alive');
  });

  test(`${approach}: an async method is checked once its promise is fulfilled`, async (t) => {
    const { Person } = await createFixture();
    class Slow extends Person {
      async grow(years, resultOffset = 0) {
        await null;
        return super.grow(years) + resultOffset;
      }
    }
    const ada = new Slow(1);
    t.is(await ada.grow(1), 2);
    await t.throwsAsync(ada.grow(-1), { message: /Precondition/ });
    await t.throwsAsync(ada.grow(1, 1), { message: /Postcondition Person::grow::older/ });
    await t.throwsAsync(
      ada.run(() => Promise.reject(new Error('mine'))),
      { message: 'mine' },
    );
    await t.throwsAsync(
      ada.run(async () => (await null, ada.setAge(-1))),
      { message: /alive.*after run\(\)/ },
    );
  });

  test(`${approach}: invariants are checked after the last of several overlapping async calls`, async (t) => {
    const { Person } = await createFixture();
    const ada = new Person();
    const first = ada.run(async () => {});
    const second = ada.run(async () => {
      ada.age = -1;
      await first;
      ada.age = 1;
    });
    await t.notThrowsAsync(Promise.all([first, second]));
    const crossRealmPromise = runInNewContext('Promise.resolve()').then(() => (ada.age = -1));
    await t.throwsAsync(async () => ada.run(() => crossRealmPromise), { message: /after run/ });
  });

  test(`${approach}: rules are enabled by kind and class, and onViolation receives the violations`, async (t) => {
    const { Child, enable, disable, configure } = await createFixture();
    const reportedRules = [];
    configure({ onViolation: ({ constraint, object }) => (object.best(), reportedRules.push(constraint)) });
    const collectViolatedRules = () => (new Child(20).grow(-1), [...new Set(reportedRules.splice(0))]);
    t.deepEqual(collectViolatedRules(), ['Child::young', 'Person::grow::forwards']);
    disable({ kind: 'pre' });
    t.deepEqual(collectViolatedRules(), ['Child::young']);
    disable({ class: 'Child' });
    t.deepEqual(collectViolatedRules(), []);
    enable({ kind: 'pre', class: 'Person' });
    t.deepEqual(collectViolatedRules(), ['Person::grow::forwards']);
    t.throws(() => disable({ kind: 'invariant' }), { message: /no kind/ });
  });
}

test('disable and enable apply to explicit assertions', async (t) => {
  const { assertions, disable, enable } = await compileRules(RULES);
  disable();
  assertions.Child.invariants({});
  const after = assertions.Child.before.grow({}, -1);
  enable();
  t.is(after(1), 1);
  t.is(catchViolation(() => assertions.Child.before.grow({ age: 1 }, -1)).kind, 'pre');
});

test('the original constructor may call woven methods, and unweave restores the prototypes', async (t) => {
  const [first, second] = [await compileRules(RULES), await compileRules(RULES)];
  const classes = defineClasses();
  const getDescriptors = () =>
    Object.values(classes).map(({ prototype }) => Object.getOwnPropertyDescriptors(prototype));
  const original = getDescriptors();
  const weavings = [first.weave(classes), second.weave(classes)];
  t.throws(() => first.weave(classes), { message: /already/ });
  t.is(catchViolation(() => new classes.Child(3).setAge(30)).constraint, 'Child::young');
  for (const { unweave } of weavings) unweave();
  t.deepEqual(getDescriptors(), original);
  t.is(new weavings[0].classes.Person(-1).age, -1);
});

test('an operation with a contract requires a method, which may be mapped from another name', async (t) => {
  const { weave, contract } = await compileRules('context Person::grow(years : Integer) : Integer pre: years > 0');
  class Human {
    age() {}
  }
  t.throws(() => weave({ Human }), { message: /None of these/ });
  t.throws(() => weave({ Person: Human }), { message: /no method for Person::grow/ });
  t.throws(() => weave({ Person: Human }, { methods: { 'Person::grow': 'aeg' } }), { message: /no method 'aeg'/ });
  weave({ Person: Human }, { methods: { 'Person::grow': 'age' } });

  @contract('Person')
  class DecoratedClass {
    @contract('grow')
    age() {}
  }
  class DecoratedMethodClass {
    @contract('Person::grow')
    age() {}
  }
  for (const TestClass of [Human, DecoratedClass, DecoratedMethodClass])
    t.is(catchViolation(() => new TestClass().age(0)).kind, 'pre');
});

test('overloads are selected by argument count, and every count selects one', async (t) => {
  const createParameter = (name: string) => buildElement('eParameters', { name, eType: '#//Pen' });
  const createOperation = (...names: string[]) =>
    buildElement('eOperations', { name: 'draw' }, ...names.map(createParameter));
  const text = buildEPackage(buildEClass('Pen', {}, createOperation('a'), createOperation('a', 'b')));
  const ocl = 'context Pen::draw(a : Pen) pre one: false context Pen::draw(a : Pen, b : Pen) pre two: false';
  const { weave } = await compileRules(ocl, { name: 'm.ecore', text });
  class Pen {
    draw() {}
  }
  weave({ Pen });
  const violatedRules = [0, 1, 2, 3].map(
    (count) => catchViolation(() => new Pen().draw(...Array(count).fill(null))).constraint,
  );
  t.deepEqual(violatedRules, ['Pen::draw::one', 'Pen::draw::one', 'Pen::draw::two', 'Pen::draw::two']);
});
