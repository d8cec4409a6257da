// Plain results. Those that come as JSON have the keys that every front end shares.

using System.Text.Json;
using System.Text.Json.Serialization;

namespace Sysmlio;

/// <summary>
/// Stands for a derived value that the input lacks and that cannot be computed. It is not known to be empty.
/// </summary>
public sealed class NotAvailable
{
    private NotAvailable()
    {
    }

    /// <summary>The only instance.</summary>
    public static NotAvailable Value { get; } = new();

    /// <inheritdoc/>
    public override string ToString() => "(not available)";
}

/// <summary>How far a load has come.</summary>
public readonly record struct LoadProgress
{
    /// <summary>The bytes taken from the sources, before gzip is undone.</summary>
    public long Bytes { get; init; }

    /// <summary>The bytes of all sources, where that is known.</summary>
    public long? TotalBytes { get; init; }

    /// <summary>How many elements the model has so far.</summary>
    public int Elements { get; init; }
}

/// <summary>How serious a finding is.</summary>
[JsonConverter(typeof(JsonStringEnumConverter<Severity>))]
public enum Severity
{
    /// <summary>Something was repaired, or is kept without being understood.</summary>
    Warning,

    /// <summary>The model contradicts the metamodel or itself.</summary>
    Error,
}

/// <summary>All occurrences of one kind of trouble, for one metaclass and property.</summary>
public sealed class Finding
{
    private readonly IReadOnlyList<Place>? places;

    /// <summary>A stable name, such as <c>unresolved-reference</c>.</summary>
    public required string Code { get; init; }

    /// <summary>How serious it is.</summary>
    public Severity Severity { get; init; }

    /// <summary>What it means, for people.</summary>
    public required string Message { get; init; }

    /// <summary>The metaclass concerned.</summary>
    [JsonPropertyName("class")]
    public string? ClassName { get; init; }

    /// <summary>The key or property concerned.</summary>
    public string? Property { get; init; }

    /// <summary>How often it occurred.</summary>
    public long Count { get; init; }

    /// <summary>The ids of the first few elements.</summary>
    public required IReadOnlyList<string> Elements { get; init; }

    /// <summary>Where the first few stand, for a finding in text.</summary>
    // The generated reader sets a missing key to null.
    public IReadOnlyList<Place> Places { get => places ?? []; init => places = value; }

    /// <inheritdoc/>
    public override string ToString() => $"{Code}: {Message} ({Count})";
}

/// <summary>A place in SysML or KerML text.</summary>
public sealed class Place
{
    /// <summary>The name of the file, or the URL.</summary>
    public string? Input { get; init; }

    /// <summary>The line from 1.</summary>
    public long Line { get; init; }

    /// <summary>The column from 1, in characters.</summary>
    public long Column { get; init; }

    /// <summary>What stands there.</summary>
    public required string Text { get; init; }

    /// <summary>What may have been meant.</summary>
    public string? Suggestion { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"{Input}:{Line}:{Column}: {Text}";
}

/// <summary>The result of <see cref="Model.Check"/>.</summary>
public sealed class Report
{
    /// <summary>How many errors there are.</summary>
    public long Errors { get; init; }

    /// <summary>How many warnings there are.</summary>
    public long Warnings { get; init; }

    /// <summary>How many references lead into the standard library.</summary>
    public long LibraryReferences { get; init; }

    /// <summary>The errors and warnings.</summary>
    public required IReadOnlyList<Finding> Findings { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"errors: {Errors}, warnings: {Warnings}";
}

/// <summary>An element that was added, removed or changed.</summary>
public class DiffEntry
{
    /// <summary>Its id, as it was written.</summary>
    [JsonPropertyName("@id")]
    public string? Id { get; init; }

    /// <summary>The name of its metaclass.</summary>
    [JsonPropertyName("@type")]
    public required string ClassName { get; init; }

    /// <summary>Its <see cref="Element.DisplayName"/>.</summary>
    public required string Name { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"{ClassName} {Name}";
}

/// <summary>An element that both models have, with different values.</summary>
public sealed class Change : DiffEntry
{
    /// <summary>Its id in the older model.</summary>
    public string? PreviousId { get; init; }

    /// <summary>The values that differ.</summary>
    public required IReadOnlyList<PropertyChange> Properties { get; init; }
}

/// <summary>One value that differs.</summary>
public sealed class PropertyChange
{
    /// <summary>The property or unknown key.</summary>
    public required string Name { get; init; }

    /// <summary>Its value in the older model.</summary>
    public JsonElement Before { get; init; }

    /// <summary>Its value in the newer model.</summary>
    public JsonElement After { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"{Name}: {Before.GetRawText()} -> {After.GetRawText()}";
}

/// <summary>The result of <see cref="Model.Diff"/>.</summary>
public sealed class Diff
{
    /// <summary>The elements that only the newer model has.</summary>
    public required IReadOnlyList<DiffEntry> Added { get; init; }

    /// <summary>The elements that only the older model has.</summary>
    public required IReadOnlyList<DiffEntry> Removed { get; init; }

    /// <summary>The elements whose values differ.</summary>
    public required IReadOnlyList<Change> Changed { get; init; }

    /// <summary>Whether the models are equal.</summary>
    public bool IsEmpty => Added.Count + Removed.Count + Changed.Count == 0;

    /// <inheritdoc/>
    public override string ToString() => $"{Added.Count} added, {Removed.Count} removed, {Changed.Count} changed";
}

/// <summary>A row for each element, and a cell for each column.</summary>
public sealed class Table
{
    /// <summary>The names of the columns.</summary>
    public required IReadOnlyList<string> Columns { get; init; }

    /// <summary>The cells of each row. A property that an element does not have is null.</summary>
    public required IReadOnlyList<IReadOnlyList<object?>> Rows { get; init; }
}

// Unknown values may nest as deeply as the load allowed.
[JsonSourceGenerationOptions(PropertyNamingPolicy = JsonKnownNamingPolicy.CamelCase, MaxDepth = int.MaxValue)]
[JsonSerializable(typeof(Bounds))]
[JsonSerializable(typeof(Diff))]
[JsonSerializable(typeof(ErrorDetails))]
[JsonSerializable(typeof(Evaluation))]
[JsonSerializable(typeof(Finding[]))]
[JsonSerializable(typeof(JsonElement[]))]
[JsonSerializable(typeof(Listing))]
[JsonSerializable(typeof(Report))]
internal sealed partial class ResultsJson : JsonSerializerContext;
