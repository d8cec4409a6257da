namespace Sysmlio;

/// <summary>What went wrong, in broad terms. Later versions may add kinds.</summary>
public enum SysmlErrorKind
{
    /// <summary>A bug in sysmlio.</summary>
    Internal,

    /// <summary>Saving failed, or a browser could not read its source.</summary>
    Io,

    /// <summary>The input breaks the rules of its format or encoding.</summary>
    Syntax,

    /// <summary>The input ends too early.</summary>
    Truncated,

    /// <summary>The input is something other than a SysML v2 model.</summary>
    NotAModel,

    /// <summary>The input goes past one of the limits in <see cref="LoadOptions"/>.</summary>
    Limit,

    /// <summary>The input was written in a later version of the format.</summary>
    UnsupportedVersion,

    /// <summary>Memory ran out.</summary>
    OutOfMemory,

    /// <summary>There is no such metaclass, property, element or format.</summary>
    UnknownName,

    /// <summary>A commit cannot express this difference.</summary>
    InvalidEdit,

    /// <summary>A server refused a browser's request.</summary>
    Server,

    /// <summary>The input lacks a derived value, and it cannot be computed.</summary>
    NotAvailable,

    /// <summary>A value does not fit the .NET type that is to hold it.</summary>
    DoesNotFit,
}

/// <summary>
/// An error with its cause and, where known, its place. The message holds both, and is meant for people.
/// </summary>
public class SysmlException : Exception
{
    private readonly ErrorDetails details;

    internal SysmlException(SysmlErrorKind kind, ErrorDetails details)
        : base(details.Message)
    {
        Kind = kind;
        this.details = details;
    }

    /// <summary>The broad cause.</summary>
    public SysmlErrorKind Kind { get; }

    /// <summary>The name of the file, or the URL.</summary>
    public string? Input => details.Input;

    /// <summary>The byte offset from 0, counted after gzip and UTF-16 are undone.</summary>
    public long? Offset => details.Offset;

    /// <summary>The line from 1, in JSON and in text.</summary>
    public long? Line => details.Line;

    /// <summary>The column from 1: in bytes in JSON, and in characters in text.</summary>
    public long? Column => details.Column;

    /// <summary>In JSON, what leads up to the fault, ending with it. In text, the line of the fault.</summary>
    public string? Excerpt => details.Excerpt;

    /// <summary>The id of the element concerned.</summary>
    public string? Element => details.Element;

    /// <summary>The key or property concerned.</summary>
    public string? Property => details.Property;

    /// <summary>The status of a failed HTTP response.</summary>
    public int? Status => details.Status;
}

/// <summary>The input is broken, cut off, foreign, too new or too large.</summary>
public sealed class ReadException : SysmlException
{
    internal ReadException(SysmlErrorKind kind, ErrorDetails details)
        : base(kind, details)
    {
    }
}

/// <summary>There is no such metaclass, property, element or format. The message may suggest a spelling.</summary>
public sealed class UnknownNameException : SysmlException
{
    internal UnknownNameException(ErrorDetails details)
        : base(SysmlErrorKind.UnknownName, details)
    {
    }
}

/// <summary>
/// The input lacks a derived value, and it cannot be computed. It is not known to be empty. The message says why.
/// </summary>
public sealed class NotAvailableException : SysmlException
{
    internal NotAvailableException(ErrorDetails details)
        : base(SysmlErrorKind.NotAvailable, details)
    {
    }
}
