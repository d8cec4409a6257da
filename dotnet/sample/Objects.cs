// Two classes in SysML2.NET's convention, with only the properties that this application needs.

namespace Sample.Objects;

public sealed class PartUsage
{
    public Guid Id { get; set; }

    public string? DeclaredName { get; set; }
}

public sealed class LiteralRational
{
    public Guid Id { get; set; }

    public double? Value { get; set; }
}
