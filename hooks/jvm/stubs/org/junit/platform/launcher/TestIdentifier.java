package org.junit.platform.launcher;

/** Only to compile against. The project's own JUnit has the real one. */
public final class TestIdentifier {}
