package org.junit.platform.engine;

/** Only to compile against. The project's own JUnit has the real one. */
public final class TestExecutionResult {}
