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
[JsonSerializable(typeof(System.Text.Json.JsonElement))]
[JsonSerializable(typeof(Evaluation))]
[JsonSerializable(typeof(Finding[]))]
[JsonSerializable(typeof(JsonElement[]))]
[JsonSerializable(typeof(Listing))]
[JsonSerializable(typeof(Report))]
[JsonSerializable(typeof(JsonElement))]
internal sealed partial class ResultsJson : JsonSerializerContext;
