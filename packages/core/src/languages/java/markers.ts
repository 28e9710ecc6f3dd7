/** The test frameworks' own annotations for a test. */
export const MARKER = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|ArchTest)$/;
