module.exports = {
  // With MethodAtlas installed, the second entry is just 'methodatlas'; it finds a controls file at the project root.
  reporters: ['default', ['<rootDir>/../../dist/jest.js', { controls: `${__dirname}/methodatlas-controls.yaml` }]],
  // One test fails on purpose, to show a failing control.
  testFailureExitCode: 0,
  transform: {},
};
