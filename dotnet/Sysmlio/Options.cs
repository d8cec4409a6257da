using static System.FormattableString;

namespace Sysmlio;

/// <summary>How to read.</summary>
public sealed record LoadOptions
{
    /// <summary>Drops the input's derived values that can be computed again, which saves memory.</summary>
    public bool SkipDerived { get; init; }

    /// <summary>
    /// Shows implied relationships and the standard library's elements, so that an untyped part has the type
    /// <c>Parts::Part</c>.
    /// </summary>
    /// <remarks>
    /// They never count for <see cref="Model.Count"/>, iteration, checks or diffs. It has no effect on a stream.
    /// </remarks>
    public bool Implied { get; init; }

    /// <summary>How deeply arrays, objects or XML tags may nest. The default is 256.</summary>
    public int? MaxDepth { get; init; }

    /// <summary>How many bytes one element may take. The default is 128 MiB.</summary>
    public int? MaxElementBytes { get; init; }

    /// <summary>How many elements all inputs together may hold. The default is 50 million.</summary>
    public long? MaxElements { get; init; }

    /// <summary>How many entries an archive may have. The default is 65,535.</summary>
    public long? MaxArchiveEntries { get; init; }

    /// <summary>How many bytes may be unpacked from one archive. The default is 1 GiB.</summary>
    public long? MaxUnpackedBytes { get; init; }

    internal static string ToNative(LoadOptions? options)
    {
        static string Setting(string name, long? value) => value is null ? "" : Invariant($" {name}={value}");
        return (options?.SkipDerived == true ? "skip-derived=true" : "")
            + (options?.Implied == true ? " implied=true" : "")
            + Setting("max-depth", options?.MaxDepth)
            + Setting("max-element-bytes", options?.MaxElementBytes)
            + Setting("max-elements", options?.MaxElements)
            + Setting("max-archive-entries", options?.MaxArchiveEntries)
            + Setting("max-unpacked-bytes", options?.MaxUnpackedBytes);
    }
}

/// <summary>The form of an output.</summary>
public enum ModelFormat
{
    /// <summary>One JSON array.</summary>
    Json,

    /// <summary>One element on each line.</summary>
    JsonLines,

    /// <summary>SysML2.NET's format, extended so that nothing is lost.</summary>
    MessagePack,

    /// <summary>The JSON body of a new commit for a server.</summary>
    Commit,

    /// <summary>The textual notation of SysML. See <see cref="Model.Losses"/> for what it cannot hold.</summary>
    SysML,

    /// <summary>The textual notation of KerML.</summary>
    KerML,

    /// <summary>XMI in the form of the OMG's Pilot Implementation.</summary>
    Xmi,

    /// <summary>A project archive, with a text for each root and the two manifests.</summary>
    Kpar,
}

/// <summary>Which properties are written.</summary>
public enum PropertySet
{
    /// <summary>The keys and values that each element was read with.</summary>
    AsRead,

    /// <summary>Every stored property, with defaults filled in.</summary>
    Stored,

    /// <summary>The stored properties that differ from their default.</summary>
    Minimal,

    /// <summary>Every property, derived ones too, with the implied relationships.</summary>
    Full,
}

/// <summary>How <see cref="Model.Diff"/> pairs the elements of two models.</summary>
public enum Matching
{
    /// <summary>By their ids.</summary>
    Id,

    /// <summary>By their names from the top down, so that new ids make no difference.</summary>
    Name,
}

/// <summary>How to write.</summary>
public sealed record WriteOptions
{
    /// <summary>By default a file's extension says it, and a stream gets JSON.</summary>
    public ModelFormat? Format { get; init; }

    /// <summary>Which properties are written.</summary>
    public PropertySet Properties { get; init; }

    /// <summary>Indents a JSON array or commit.</summary>
    public bool Pretty { get; init; }

    /// <summary>Orders elements by id and keys by name, so that equal models give equal bytes.</summary>
    public bool Sort { get; init; }

    /// <summary>Compresses the output. A file whose name ends in <c>.gz</c> is compressed anyway.</summary>
    public bool Gzip { get; init; }

    internal static string NameOf(ModelFormat? format) => format switch
    {
        null => "",
        ModelFormat.Json => "json",
        ModelFormat.JsonLines => "jsonl",
        ModelFormat.MessagePack => "msgpack",
        ModelFormat.Commit => "commit",
        ModelFormat.SysML => "sysml",
        ModelFormat.KerML => "kerml",
        ModelFormat.Xmi => "xmi",
        ModelFormat.Kpar => "kpar",
        _ => throw new ArgumentOutOfRangeException(nameof(format), format, "there is no such format"),
    };

    internal static string ToNative(WriteOptions? options)
    {
        options ??= new();
        var format = options.Format is null ? "" : $"format={NameOf(options.Format)}";
        var properties = options.Properties switch
        {
            PropertySet.AsRead => " properties=as-read",
            PropertySet.Stored => " properties=stored",
            PropertySet.Minimal => " properties=minimal",
            PropertySet.Full => " properties=full",
            _ => throw new ArgumentOutOfRangeException(nameof(options), options.Properties, "there is no such set"),
        };
        static string Flag(string name, bool isSet) => isSet ? $" {name}=true" : "";
        var flags = Flag("pretty", options.Pretty) + Flag("sort", options.Sort) + Flag("gzip", options.Gzip);
        return format + properties + flags;
    }
}
