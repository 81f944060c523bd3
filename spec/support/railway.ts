// The railway of the Train Benchmark (Szárnyas et al.): a ring of routes, each over a region of switches and segments.
import { load, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';

const many = { upperBound: -1 };
const containmentList = { ...many, containment: true };
const declareOpposite = (name: string) => ({ eOpposite: `#//${name}` });

const METAMODEL = buildEPackage(
  buildEClass(
    'Network',
    {},
    buildEReference('routes', 'Route', containmentList),
    buildEReference('regions', 'Region', containmentList),
  ),
  buildEClass(
    'Region',
    {},
    buildEReference('sensors', 'Sensor', containmentList),
    buildEReference('tracks', 'Track', containmentList),
    buildEReference('semaphore', 'Semaphore', { containment: true }),
  ),
  buildEClass(
    'Route',
    {},
    buildEReference('follows', 'Setting', containmentList),
    buildEReference('requires', 'Sensor', many),
    buildEReference('entry', 'Semaphore'),
    buildEReference('exit', 'Semaphore'),
  ),
  buildEClass('Sensor', {}, buildEReference('monitors', 'Track', { ...many, ...declareOpposite('Track/monitoredBy') })),
  buildEClass(
    'Track',
    { abstract: true },
    buildEReference('monitoredBy', 'Sensor', { ...many, ...declareOpposite('Sensor/monitors') }),
    buildEReference('connectsTo', 'Track', many),
  ),
  buildEClass('Segment', { eSuperTypes: '#//Track' }, buildEAttribute('length', 'EInt')),
  buildEClass('Switch', { eSuperTypes: '#//Track' }, buildEAttribute('position', 'EInt')),
  buildEClass(
    'Setting',
    {},
    buildEAttribute('position', 'EInt'),
    buildEReference('target', 'Switch', { lowerBound: 1 }),
  ),
  buildEClass('Semaphore', {}, buildEAttribute('go', 'EBoolean')),
);

const RULES = `
  context Segment
  def: nextUnder(sensor : Sensor) : Set(Segment) = connectsTo->selectByKind(Segment)->select(monitoredBy->includes(sensor))->asSet()
  inv posLength: length > 0
  inv connectedSegments: monitoredBy->forAll(s | nextUnder(s).nextUnder(s).nextUnder(s).nextUnder(s).nextUnder(s)->isEmpty())
  context Switch
  inv switchMonitored: monitoredBy->notEmpty()
  context Route
  inv routeSensor: follows.target.monitoredBy->forAll(s | requires->includes(s))
  inv switchSet: entry = null or not entry.go or follows->forAll(position = target.position)
  inv semaphoreNeighbour: exit = null or requires.monitors.connectsTo.monitoredBy->asSet()->forAll(s |
    Route.allInstances()->forAll(other | other.requires->includes(s) implies other = self or other.entry = self.exit))`;

/** A region has four blocks. Each has one switch and fifteen segments, monitored by three sensors. */
export const TRACKS_PER_REGION = 64;
const OBJECTS_PER_ROUTE = 3 + 4 + 12 + TRACKS_PER_REGION;

export const getTrackPath = (route: number, index: number) => `//@regions.${route}/@tracks.${index}`;
export const getSensorPath = (route: number, index: number) => `//@regions.${route}/@sensors.${index}`;
export const computeRouteCount = (objectCount: number) => Math.round(objectCount / OBJECTS_PER_ROUTE);

const createRange = (length: number) => Array.from({ length }, (_, index) => index);
const getSensorIndex = (index: number) => 3 * (index >> 4) + Math.floor(Math.max(0, (index % 16) - 1) / 5);

/**
 * Loads a railway of about `objectCount` objects. About one segment in fifty has length 0, which violates `posLength`.
 */
export function loadRailway(objectCount: number): Promise<Model> {
  const routeCount = computeRouteCount(objectCount);
  const getSemaphorePath = (routeIndex: number) => `//@regions.${routeIndex % routeCount}/@semaphore`;
  const buildRoute = (routeIndex: number) =>
    buildElement(
      'routes',
      {
        requires: createRange(12)
          .map((index) => getSensorPath(routeIndex, index))
          .join(' '),
        entry: getSemaphorePath(routeIndex),
        exit: getSemaphorePath(routeIndex + 1),
      },
      ...createRange(4).map((index) => buildElement('follows', { target: getTrackPath(routeIndex, 16 * index) })),
    );
  const buildTrack = (routeIndex: number, index: number) =>
    buildElement('tracks', {
      ...(index % 16 === 0
        ? { 'xsi:type': 'm:Switch' }
        : { 'xsi:type': 'm:Segment', length: (routeIndex + index) % 50 }),
      monitoredBy: getSensorPath(routeIndex, getSensorIndex(index)),
      connectsTo:
        index + 1 < TRACKS_PER_REGION
          ? getTrackPath(routeIndex, index + 1)
          : getTrackPath((routeIndex + 1) % routeCount, 0),
    });
  const getMonitoredTracks = (routeIndex: number, sensorIndex: number) =>
    createRange(TRACKS_PER_REGION).flatMap((index) =>
      getSensorIndex(index) === sensorIndex ? [getTrackPath(routeIndex, index)] : [],
    );
  const buildRegion = (routeIndex: number) =>
    buildElement(
      'regions',
      {},
      ...createRange(12).map((sensorIndex) =>
        buildElement('sensors', { monitors: getMonitoredTracks(routeIndex, sensorIndex).join(' ') }),
      ),
      ...createRange(TRACKS_PER_REGION).map((index) => buildTrack(routeIndex, index)),
      buildElement('semaphore', { go: true }),
    );
  const text = buildInstance(
    'Network',
    createRange(routeCount).map(buildRoute).join('\n'),
    createRange(routeCount).map(buildRegion).join('\n'),
  );
  return load([
    { name: 'railway.ecore', text: METAMODEL },
    { name: 'railway.ocl', text: RULES },
    { name: 'railway.xmi', text },
  ]);
}
