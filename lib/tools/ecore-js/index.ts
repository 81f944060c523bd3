export { connect, type Connection, type ConnectOptions, type EcoreReport } from './connection.js';
export type { EObject } from './eobjects.js';
export { exportTo } from './export.js';
