import { hash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { Document, State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { FindingSubject } from '../../../engine/validation/finding-policy.js';
import { toRelativePath } from '../config/config-path.js';
import type { BaselineEntry } from './baseline-file.js';
import { ObjectIdentifier } from './object-identity.js';

/**
 * The entry that a finding would have in the baseline file of known findings. The entry's `content`, a hash of the
 * violating object's values, is computed on demand.
 */
export interface FindingIdentity extends Omit<BaselineEntry, 'content'> {
  computeContent(): string;
}

/**
 * Computes the baseline entry or SARIF fingerprint by which a validation finding is recognized in a later run. File
 * paths are relative to `directory`.
 */
export class FindingIdentifier {
  /**
   * One `ObjectIdentifier` per `State`. Rules on Ecore's own classes run on a second `State`, whose objects are the
   * elements of the metamodel.
   */
  private readonly identifiersByState = new Map<State, ObjectIdentifier>();
  private readonly paths = new Map<Document, string>();
  private readonly scriptPaths = new Set<string>();

  constructor(
    private readonly state: State,
    private readonly directory: string,
  ) {}

  identifyFinding(subject: FindingSubject): FindingIdentity {
    if ('objectName' in subject) {
      const file = toRelativePath(this.directory, subject.file);
      this.scriptPaths.add(file);
      // Drop the part of `objectName` before `#`, because it is a path that depends on the working directory.
      return { file, rule: subject.rule, object: subject.objectName.replace(/^.*#/, ''), computeContent: () => '' };
    }
    const { rule, state, object, detail } = subject;
    if (object === undefined) {
      // Only a violated USE `existential inv` has no object: it fails if no instance of its class satisfies it.
      // Attribute the finding to the first input document.
      const { documents } = state.data;
      const document = documents.find(({ role }) => role === 'named') ?? documents[0];
      return { file: document ? this.getPath(document) : '.', rule, object: '*', computeContent: () => '' };
    }
    const objects = getOrCompute(this.identifiersByState, state, () => new ObjectIdentifier(state));
    const identity = objects.identifyObject(object);
    return {
      file: this.getPath(state.getDocument(object)),
      rule,
      object: identity.path || '/',
      detail,
      ambiguous: identity.isAmbiguous || undefined,
      computeContent: () => objects.computeContentDigest(object, identity),
    };
  }

  computeFingerprint(subject: FindingSubject): string {
    const { file, rule, object, detail, ambiguous, computeContent } = this.identifyFinding(subject);
    return hash('sha256', JSON.stringify([file, rule, object, detail, ambiguous && computeContent()])).slice(0, 32);
  }

  /**
   * Returns the paths of the input documents, of the metamodels if `includesMetamodels` is true, and of the file of
   * every finding passed to `identifyFinding` so far.
   */
  listFiles(includesMetamodels: boolean): string[] {
    for (const document of this.state.data.documents)
      if (document.role === 'named' || (includesMetamodels && document.role === 'metamodel')) this.getPath(document);
    return [...this.paths.values(), ...this.scriptPaths];
  }

  private getPath(document: Document): string {
    const { uri, name } = document;
    return getOrCompute(this.paths, document, () =>
      uri.startsWith('file:') ? toRelativePath(this.directory, fileURLToPath(uri)) : name,
    );
  }
}
