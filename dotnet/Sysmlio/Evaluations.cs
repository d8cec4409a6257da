// The results of evaluating features and of reports, with the keys that every front end shares.

using System.Text.Json;
using System.Text.Json.Serialization;

namespace Sysmlio;

/// <summary>The value of a feature, or the reason why it has none.</summary>
public class Evaluation
{
    /// <summary>
    /// A <see cref="double"/>, <see cref="bool"/> or <see cref="string"/>, or an array of objects for a sequence. The
    /// literal of an enumeration is its name. It is null for <c>null</c>, and where there is a <see cref="Reason"/>.
    /// </summary>
    [JsonConverter(typeof(DatumConverter))]
    public object? Value { get; init; }

    /// <summary>A string such as <c>kg</c>, or null. A sequence with several units has an array.</summary>
    [JsonConverter(typeof(DatumConverter))]
    public object? Unit { get; init; }

    /// <summary>Why there is no value, if there is none.</summary>
    public string? Reason { get; init; }

    /// <inheritdoc/>
    public override string ToString() => Reason ?? (Unit is null ? TextOf(Value) : $"{TextOf(Value)} [{TextOf(Unit)}]");

    private static string TextOf(object? datum) => datum switch
    {
        null => "null",
        bool boolean => boolean ? "true" : "false",
        object?[] items => $"({string.Join(", ", items.Select(TextOf))})",
        _ => FormattableString.Invariant($"{datum}"),
    };
}

/// <summary>The bounds of a feature's multiplicity.</summary>
public readonly record struct Bounds
{
    /// <summary>The fewest values that it may have.</summary>
    public long Lower { get; init; }

    /// <summary>The most, or null for <c>*</c>.</summary>
    public long? Upper { get; init; }
}

/// <summary>Which report to make.</summary>
public enum ReportKind
{
    /// <summary>The expanded tree of parts.</summary>
    Parts,

    /// <summary>Requirements, with what satisfies and verifies each.</summary>
    Requirements,

    /// <summary>Connections, interfaces, bindings, allocations, flows and messages.</summary>
    Connections,

    /// <summary>The transitions of state machines.</summary>
    Transitions,
}

/// <summary>The flags of <c>sysmlio report</c>.</summary>
public sealed class ReportOptions
{
    /// <summary>Keeps to this package, definition or usage, with what that inherits.</summary>
    public string? Root { get; init; }

    /// <summary>For parts, the attributes to show.</summary>
    public IReadOnlyList<string> Attribute { get; init; } = [];

    /// <summary>For parts, the attributes to add up.</summary>
    public IReadOnlyList<string> Sum { get; init; } = [];

    /// <summary>For requirements, lists only those that nothing satisfies.</summary>
    public bool Unsatisfied { get; init; }
}

/// <summary>The sum of one attribute over the parts of one root.</summary>
public sealed class Total : Evaluation
{
    /// <summary>The name of the attribute.</summary>
    public required string Attribute { get; init; }

    /// <summary>The path of the root.</summary>
    public required string Root { get; init; }

    /// <summary>The paths of the parts that the sum leaves out, for lack of a value or a fixed quantity.</summary>
    public required IReadOnlyList<string> Lacking { get; init; }
}

/// <summary>The result of <see cref="Model.Report"/>.</summary>
public sealed class Listing
{
    /// <summary>The names of the columns.</summary>
    public required IReadOnlyList<string> Columns { get; init; }

    /// <summary>The cells of each row by column, with the types of <see cref="Evaluation.Value"/>.</summary>
    [JsonConverter(typeof(RowsConverter))]
    public required IReadOnlyList<IReadOnlyDictionary<string, object?>> Rows { get; init; }

    /// <summary>For each sum, its total for each root.</summary>
    public required IReadOnlyList<Total> Totals { get; init; }

    /// <summary>What a reader should know of the rows, such as that a missing element may hide some.</summary>
    public required IReadOnlyList<string> Notes { get; init; }

    /// <summary>For each row and column, the ids of the elements that the cell names.</summary>
    public required IReadOnlyList<IReadOnlyDictionary<string, IReadOnlyList<string?>>> Links { get; init; }

    /// <summary>The columns and rows as CSV.</summary>
    public required string Csv { get; init; }

    /// <summary>The rows, totals and notes as a table for people.</summary>
    public required string Text { get; init; }

    /// <inheritdoc/>
    public override string ToString() => Text;
}

/// <summary>Reads a value as plain objects, which a program can use without knowing of JSON.</summary>
internal sealed class DatumConverter : JsonConverter<object?>
{
    public static object? Decode(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Number => json.GetDouble(),
        JsonValueKind.True or JsonValueKind.False => json.GetBoolean(),
        JsonValueKind.Array => json.EnumerateArray().Select(Decode).ToArray(),
        _ => json.GetString(),
    };

    public override object? Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        Decode(JsonElement.ParseValue(ref reader));

    public override void Write(Utf8JsonWriter writer, object? value, JsonSerializerOptions options) =>
        Model.WriteValue(writer, value);
}

internal sealed class RowsConverter : JsonConverter<IReadOnlyList<IReadOnlyDictionary<string, object?>>>
{
    public override IReadOnlyList<IReadOnlyDictionary<string, object?>> Read(
        ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
    [
        .. JsonElement.ParseValue(ref reader).EnumerateArray().Select(
            row => row.EnumerateObject().ToDictionary(cell => cell.Name, cell => DatumConverter.Decode(cell.Value))),
    ];

    public override void Write(
        Utf8JsonWriter writer,
        IReadOnlyList<IReadOnlyDictionary<string, object?>> value,
        JsonSerializerOptions options) => Model.WriteValue(writer, value);
}
