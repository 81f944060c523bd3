/** Resource limits. Input that exceeds one is rejected. Each is well above what real models need. */
export const LIMITS = {
  /** Element nesting depth in an XML document that is parsed into a tree: a metamodel, a UML model or Henshin rules. */
  xmlTreeNesting: 1_000,
  /** Element nesting depth in an instance document. */
  xmlNesting: 20_000,
  /** Namespace prefixes in scope at one element. */
  xmlNamespaces: 300,
  /** Characters that the entities of one XML document may expand to. */
  entityExpansion: 10_000_000,
  /**
   * Size in bytes of a file that is read into memory at once. This applies to every file except instance documents of
   * Ecore metamodels, which are streamed.
   */
  wholeFileBytes: 500_000_000,
  /** Nesting depth of brackets, `if`s, `let`s and iterators in OCL. */
  oclNesting: 200,
  /** Depth of an OCL syntax tree. Each step of a chain such as `a.b.c` or `a + b + c` adds one level. */
  oclDepth: 500,
  /** Operands in one chain of `and`, or of `or`. */
  logicalChain: 20_000,
  /**
   * Subexpressions in the body of a `closure` or `any` after it is desugared for Eclipse's Classic OCL dialect.
   * Desugaring duplicates the body of each nested `closure` or `any`, so the size can grow exponentially.
   */
  classicBodySize: 20_000,
  /** Call depth of operations and derived features. */
  recursion: 100_000,
  /** Nesting depth of calls of operations with SOIL bodies. */
  soilCallDepth: 500,
  /** Iterations of `while` loops plus operation calls, in one SOIL command. */
  soilSteps: 1_000_000,
  /**
   * Element orders that the model checker tries for one operation call or one check of an invariant. OCL leaves the
   * order of a Set unspecified, so code that observes it, such as `asSequence()`, is run once per possible order.
   */
  setOrders: 10_000,
  /**
   * Storage pages, per state, for the objects that OCL shadow expressions (`Class{feature = value}`) create. A page
   * holds 1,024 objects of one class.
   */
  shadowPages: 1_000,
  /** The maximum number of elements in one collection. */
  collectionSize: 16_000_000,
  /** Default maximum number of states that one run of the model checker stores. */
  states: 5_000_000,
  /** Total size in bytes of the encoded states and the transitions that one run of the model checker stores. */
  stateBytes: 2_000_000_000,
  /**
   * Objects that the SAT-based instance finder may use in one search, including the existing objects of a partial
   * instance that it is asked to complete.
   */
  finderObjects: 50_000,
  /** Logic gates in the formula that the instance finder passes to the solver. */
  finderGates: 2_000_000,
  /** Constraints that one run of the OCL constraint generator produces. */
  generatedConstraints: 200_000,
  /**
   * The maximum number of syntax tree nodes in one generated OCL constraint. It also limits the counts that the user
   * can request per constraint, such as `quantifiers`. The option `depth` is limited by `generatedDepth` instead.
   */
  generatedSize: 2_000,
  /** Nesting depth of iterators in a generated constraint. */
  generatedDepth: 30,
  /** Objects in a generated instance. */
  generatedObjects: 50_000_000,
  /**
   * Benchmark cases that one parameterized case in a YAML file expands to: one per combination of rows of the parameter
   * tables that it names.
   */
  benchmarkCases: 100_000,
} as const;
