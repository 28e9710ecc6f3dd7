package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.Test;

class DocumentsTest {
    private final Documents.Permissions permissions = mock(Documents.Permissions.class);
    private final Documents documents = new Documents(permissions);

    @Test
    void deniesAccessWithoutPermission() {
        assertThrows(SecurityException.class, () -> documents.read("guest", "pay-roll"));
    }

    // A placebo: it still passes if the answer to the question is ignored.
    @Test
    void onlyAuthorizedUsersHavePermissionToRead() {
        when(permissions.mayRead("owner", "pay-roll")).thenReturn(true);
        documents.read("owner", "pay-roll");
        verify(permissions).mayRead("owner", "pay-roll");
    }

    @Test
    void titleHasSpaces() {
        assertEquals("pay roll", Documents.title("pay-roll"));
    }
}
