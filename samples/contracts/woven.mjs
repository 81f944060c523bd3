// Contracts by weaving: `weave` adds the checks to the classes in `plain` at run time, with no change to their source.
export default (plain, { weave }) => weave(plain).classes;
