// The answers that js/blazor/src/questions.ts writes.

using System.Text.Json;
using System.Text.Json.Serialization;
using Sysmlio.Native;

namespace Sysmlio.Blazor;

/// <summary>An element of a <see cref="BrowserModel"/>, or the target of a reference that leads out of it.</summary>
public sealed record ElementInfo
{
    /// <summary>Its <c>@id</c> as it was written, if it has one.</summary>
    public string? Id { get; init; }

    /// <summary>Its qualified name, or else its name, or else its metaclass and id.</summary>
    public required string DisplayName { get; init; }

    /// <summary>Its position in the model, unless the model lacks it.</summary>
    /// <remarks>An implied element or one of the standard library has a number of at least 2²⁹.</remarks>
    public int? Index { get; init; }

    /// <summary>The name of its metaclass, unless the model lacks it.</summary>
    public string? ClassName { get; init; }

    /// <summary>One line in the style of the textual notation, unless the model lacks it.</summary>
    public string? Label { get; init; }

    /// <summary>Its qualified name in the standard library, if the model lacks it and it lies there.</summary>
    public string? LibraryName { get; init; }

    /// <summary>Whether the model has it.</summary>
    public bool IsResolved => Index is not null;

    /// <inheritdoc/>
    public override string ToString() => DisplayName;
}

/// <summary>A part of a list of elements.</summary>
public sealed class ElementPage
{
    /// <summary>How many elements the whole list has.</summary>
    public int Total { get; init; }

    /// <summary>Those that were asked for.</summary>
    public required IReadOnlyList<ElementInfo> Items { get; init; }
}

[JsonSourceGenerationOptions(PropertyNamingPolicy = JsonKnownNamingPolicy.CamelCase)]
[JsonSerializable(typeof(ElementPage))]
internal sealed partial class AnswersJson : JsonSerializerContext;

internal static class Values
{
    /// <summary>One of the types that <see cref="BrowserModel.GetAsync"/> lists.</summary>
    public static object? Decode(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.True or JsonValueKind.False => value.GetBoolean(),
        JsonValueKind.Number => value.GetDouble(),
        JsonValueKind.String => value.GetString(),
        JsonValueKind.Array => DecodeAll(value),
        JsonValueKind.Object => DecodeTagged(value.EnumerateObject().Single()),
        _ => null,
    };

    public static object?[] DecodeAll(JsonElement array) => [.. array.EnumerateArray().Select(Decode)];

    private static object? DecodeTagged(JsonProperty tagged) => tagged.Name switch
    {
        "element" => tagged.Value.Deserialize(AnswersJson.Default.ElementInfo),
        "digits" => Decoding.ParseDigits(tagged.Value.GetString()!),
        "json" => tagged.Value,
        _ => NotAvailable.Value,
    };
}
