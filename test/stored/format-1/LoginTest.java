package app;
import org.junit.jupiter.api.Test;

class LoginTest {
  @Test void rejectsWrongPassword() { assertEquals(401, login("wrong")); }
  @Test void guestCannotDelete() { delete(guest); verify(store, never()).delete(any()); }
  @Test void formatsDate() { assertEquals("1970", format(0)); }
}
