namespace Sysmlio;

/// <summary>An error in the form that every front end shares. <c>Kind</c> is the library's code.</summary>
internal sealed record ErrorDetails(string Kind, string Message)
{
    public string? Input { get; init; }

    public long? Offset { get; init; }

    public long? Line { get; init; }

    public long? Column { get; init; }

    public string? Excerpt { get; init; }

    public string? Element { get; init; }

    public string? Property { get; init; }

    public int? Status { get; init; }

    public Exception ToException() => Kind switch
    {
        "syntax" => new ReadException(SysmlErrorKind.Syntax, this),
        "truncated" => new ReadException(SysmlErrorKind.Truncated, this),
        "not-a-model" => new ReadException(SysmlErrorKind.NotAModel, this),
        "limit" => new ReadException(SysmlErrorKind.Limit, this),
        "unsupported-version" => new ReadException(SysmlErrorKind.UnsupportedVersion, this),
        "unknown-name" => new UnknownNameException(this),
        "not-available" => new NotAvailableException(this),
        "io" => new SysmlException(SysmlErrorKind.Io, this),
        "out-of-memory" => new SysmlException(SysmlErrorKind.OutOfMemory, this),
        "invalid-edit" => new SysmlException(SysmlErrorKind.InvalidEdit, this),
        "server" => new SysmlException(SysmlErrorKind.Server, this),
        "does-not-fit" => new SysmlException(SysmlErrorKind.DoesNotFit, this),
        "invalid-handle" or "disposed" => new ObjectDisposedException(null, Message),
        "invalid-argument" => new ArgumentException(Message),
        _ => new SysmlException(SysmlErrorKind.Internal, this),
    };
}
