/** @type {import('oclkit').Plugin} */
export default {
  operations: {
    'Recipe::getSlug': (self) =>
      self.name
        .normalize('NFD')
        .replace(/\p{Mark}/gu, '')
        .toLowerCase()
        .replace(/\W+/g, '-'),
  },
};
