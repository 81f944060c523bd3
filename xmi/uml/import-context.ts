import type {
  Association,
  Classifier,
  DataType,
  End,
  EnumLiteral,
  Feature,
  UncheckedRule,
} from '../../metamodel/elements.js';
import type { ProblemCollector } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import type { XmlElement } from '../xml/tree.js';
import type { UmlDocumentSet } from './documents.js';

/**
 * State shared by the UML importer's functions: the documents, and the metamodel element created for each XML element.
 */
export interface UmlImportContext {
  readonly documents: UmlDocumentSet;
  readonly problems: ProblemCollector;
  /** Errors that leave the rest of the model usable. */
  readonly recoverableErrors: Problem[];
  readonly unchecked: UncheckedRule[];
  readonly classifiers: Map<XmlElement, Classifier>;
  /** Placeholder data types, by name, for types that the model references but does not define. */
  readonly externalTypes: Map<string, DataType>;
  readonly literals: Map<XmlElement, EnumLiteral>;
  /** Maps the XML element of each UML attribute or association qualifier to the `Feature` that was created from it. */
  readonly features: Map<XmlElement, Feature>;
  readonly ends: Map<XmlElement, End>;
  readonly associations: Map<XmlElement, Association>;
}
