package example;

public class Documents {
    public interface Permissions {
        boolean mayRead(String user, String document);
    }

    private final Permissions permissions;

    public Documents(Permissions permissions) {
        this.permissions = permissions;
    }

    public String read(String user, String document) {
        if (!permissions.mayRead(user, document)) throw new SecurityException("Access denied");
        return title(document);
    }

    public static String title(String document) {
        return document.replace('-', ' ');
    }
}
