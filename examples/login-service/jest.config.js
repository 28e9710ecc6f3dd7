module.exports = {
  // With MethodAtlas installed, the second entry is just 'methodatlas'.
  reporters: ['default', '<rootDir>/../../dist/jest.js'],
  transform: {},
};
