namespace Example;

public static class Documents
{
    public static string Read(string role, string document) =>
        role == "admin" ? Title(document) : throw new UnauthorizedAccessException();

    public static string Title(string document) => document.Replace('-', ' ');
}
