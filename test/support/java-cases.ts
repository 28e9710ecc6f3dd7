/** JUnit 6 tests with every shape of name, and the statuses that they must give. */
export const JUPITER = {
  'src/test/java/app/BaseTest.java': `package app; import org.junit.jupiter.api.*;
    abstract class BaseTest { @Test void inherited() {} }`,
  'src/test/java/app/ShapesTest.java': `package app;
    import static org.junit.jupiter.api.Assertions.*;
    import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
    class ShapesTest extends BaseTest {
      @Test void fails() { assertFalse(Boolean.parseBoolean(System.getenv("FAIL"))); }
      @Test @DisplayName("Pretty name") void displayed() {}
      @Test void overloaded() {}
      @ParameterizedTest @ValueSource(strings = "x") void overloaded(String s) { fails(); }
      @ParameterizedTest @ValueSource(strings = {"x", "y"}) void rows(String s) {}
      @Disabled @ParameterizedTest @ValueSource(strings = "x") void rowsOff(String s) {}
      @RepeatedTest(2) void repeated() {}
      @TestFactory DynamicNode factory() { return DynamicContainer.dynamicContainer("c", java.util.List.of(DynamicTest.dynamicTest("deep", () -> {}))); }
      @Test void assumed() { Assumptions.assumeTrue(false); }
      @Disabled @Test void rejectsWrongPassword() { assertEquals(401, "login".length()); }
      @Nested class Inner { @Test void nested() {} }
    }`,
};

export const jupiterStatuses = (failing: string) => [
  'inherited: passed',
  `fails: ${failing}`,
  'displayed: passed',
  'overloaded: passed',
  `overloaded: ${failing}`,
  'rows: passed',
  'rowsOff: skipped',
  'repeated: passed',
  'factory: passed',
  'assumed: skipped',
  'rejectsWrongPassword: skipped',
  'nested: passed',
];

export const statuses = (rows) => rows.map(({ method, status }) => `${method}: ${status}`);
