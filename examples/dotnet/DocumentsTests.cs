using Xunit;

namespace Example;

public class DocumentsTests
{
    [Fact]
    public void Read_WithoutAdminRole_DeniesAccess() =>
        Assert.Throws<UnauthorizedAccessException>(() => Documents.Read("guest", "pay-roll"));

    [Fact]
    public void Title_HasSpaces() => Assert.Equal("pay roll", Documents.Title("pay-roll"));
}
