/** Jest loads this as its test runner. The journal has one state in a process, so the work is the preloaded code's. */
export default (process as unknown as { methodAtlas: { runTestFile: unknown } }).methodAtlas.runTestFile;
