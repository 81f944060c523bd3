// Generated modules need `Decimal` only for Real literals too precise for a JavaScript number. This re-export is built
// as a separate file, so that bundlers can drop decimal.js when it is unused.
export { Decimal } from 'decimal.js';
