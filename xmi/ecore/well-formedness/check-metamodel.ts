// Ecore's well-formedness rules, which correspond to the constraints of EMF's EcoreValidator.
import { isEcoreKind } from '../../../metamodel/ecore/view.js';
import type { Class, Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem, type ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import type { EcoreSource } from '../ecore-source.js';
import type { CheckContext, ElementCheck, Impact } from './check-context.js';
import { checkClass } from './classes.js';
import { checkGenericSupertypes, checkGenericType } from './generic-types.js';
import { checkAnnotation, checkEnumeration, checkInstanceTypeName, checkNamedElement, checkPackage } from './names.js';
import { checkFeature, checkTypedElement } from './typed-elements.js';

/** Pairs of an Ecore metaclass name and the check to run on each instance of that metaclass or of a subclass. */
const CHECKS: readonly (readonly [metaclass: string, ElementCheck])[] = [
  ['ENamedElement', checkNamedElement],
  ['EPackage', checkPackage],
  ['EClassifier', checkInstanceTypeName],
  ['EClass', checkClass],
  ['EClass', checkGenericSupertypes],
  ['EEnum', checkEnumeration],
  ['ETypedElement', checkTypedElement],
  ['EStructuralFeature', checkFeature],
  ['EGenericType', checkGenericType],
  ['EAnnotation', checkAnnotation],
];

type Severities = Readonly<Record<Impact, keyof ProblemCollector | undefined>>;

const SEVERITIES_AS_DATA: Severities = {
  instances: 'errors',
  metamodel: 'errors',
  advice: 'warnings',
  code: 'warnings',
};
const SEVERITIES_AS_SCHEMA: Severities = {
  instances: 'errors',
  metamodel: 'warnings',
  advice: 'warnings',
  code: undefined,
};

interface CheckPlan {
  readonly checks: readonly ElementCheck[];
  /**
   * The containment features to descend into. They are in reverse order, because the traversal pushes their children on
   * a stack.
   */
  readonly containments: readonly Feature[];
}

function createCheckPlan(type: Class, { includesCodeRules }: CheckContext): CheckPlan {
  // Never descend into an EAnnotation: its contents are not part of the metamodel. The only rule for the EAnnotation
  // itself concerns generated Java code, so skip `eAnnotations` altogether unless `includesCodeRules` is true.
  const isChecked = ({ containment, name, owner }: Feature): boolean =>
    containment && owner.name !== 'EAnnotation' && (includesCodeRules || name !== 'eAnnotations');
  return {
    checks: CHECKS.flatMap(([name, check]) => (isEcoreKind(type, name) ? check : [])),
    containments: type.allFeatures.filter(isChecked).reverse(),
  };
}

/**
 * Checks the EPackage `root` and its contents against Ecore's well-formedness rules. More violations are reported, and
 * more as errors, if the .ecore file is itself the model being validated than if it is loaded as the metamodel of
 * instance files.
 */
export function checkMetamodel(source: EcoreSource, root: ObjectId, problems: ProblemCollector): void {
  const { state } = source;
  const severities = state.getDocument(root).role === 'named' ? SEVERITIES_AS_DATA : SEVERITIES_AS_SCHEMA;
  const context: CheckContext = {
    source,
    includesCodeRules: severities.code !== undefined,
    report(impact, object, message) {
      const severity = severities[impact];
      if (severity) problems[severity].push(createProblem(source.getXmlElement(object), message));
    },
  };
  const plans = new Map<Class, CheckPlan>();
  for (let pending = [root], object; (object = pending.pop()) !== undefined;) {
    const type = state.getClass(object);
    const { checks, containments } = getOrCompute(plans, type, () => createCheckPlan(type, context));
    for (const check of checks) check(object, context);
    for (const containment of containments)
      for (const child of state.getTargets(object, containment).toReversed()) pending.push(child);
  }
}
