using System.Globalization;
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;

namespace Sysmlio.Native;

/// <summary>Copies a value of the native library into managed objects.</summary>
/// <remarks>Those that may meet a large value release it, since the thread might not ask for another.</remarks>
internal static class Decoding
{
    public delegate T Decoder<out T>(in NativeValue value);

    /// <summary>The value as one of the types that <see cref="Element.Get"/> lists.</summary>
    public static object? ToObject(this in NativeValue value, Model model) => value.Kind switch
    {
        ValueKind.Null => null,
        ValueKind.NotAvailable => NotAvailable.Value,
        ValueKind.Boolean => value.Integer != 0,
        ValueKind.Integer => value.Integer,
        ValueKind.Real => value.Real,
        ValueKind.Digits => ParseDigits(value.Text.ToString()),
        ValueKind.Json => JsonSerializer.Deserialize(value.Text.Bytes, ResultsJson.Default.JsonElement),
        ValueKind.Reference => value.ToReferences<Element>(model)[0],
        ValueKind.References => value.ToReferences<Element>(model),
        ValueKind.List => Narrowed(value.Map((in NativeValue item) => item.ToObject(model))),
        _ => value.Text.ToString(),
    };

    /// <summary>A <see cref="BigInteger"/> for a whole number, and else the nearest <see cref="double"/>.</summary>
    public static object ParseDigits(string digits) =>
        BigInteger.TryParse(digits, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var whole)
            ? whole
            : (object)double.Parse(digits, CultureInfo.InvariantCulture);

    public static string[] ToTexts(this in NativeValue value) =>
        value.Map((in NativeValue item) => item.Text.ToString());

    /// <summary>An array of strings, if that is all that it holds.</summary>
    public static object Narrowed(object?[] items) =>
        Array.TrueForAll(items, item => item is string) ? Array.ConvertAll(items, item => (string)item!) : items;

    public static T[] Map<T>(this in NativeValue list, Decoder<T> decode)
    {
        var items = list.Items;
        var decoded = new T[items.Length];
        for (var position = 0; position < items.Length; position++)
        {
            decoded[position] = decode(items[position]);
        }

        return decoded;
    }

    public static Reference<T>[] ToReferences<T>(this in NativeValue value, Model model)
        where T : class, Element
    {
        var references = value.References;
        var decoded = new Reference<T>[references.Length];
        for (var position = 0; position < references.Length; position++)
        {
            decoded[position] = references[position].Unresolved is { } target
                ? new(new UnresolvedTarget(
                    target.Id.Guid,
                    target.Id.Text.ToStringOrNull(),
                    target.LibraryName.ToStringOrNull(),
                    target.DisplayName.ToString()))
                : new(model.ElementOf(references[position]));
        }

        return decoded;
    }

    public static Element? ToElement(this in NativeValue value, Model model) =>
        value.References is [var reference] ? model.ElementOf(reference) : null;

    public static T[] TakeElements<T>(this in NativeValue value, Model model)
        where T : class, Element
    {
        var references = value.References;
        var elements = new T[references.Length];
        for (var position = 0; position < references.Length; position++)
        {
            elements[position] = (T)(Element)model.ElementOf(references[position]);
        }

        return Released(elements);
    }

    public static T[] TakeList<T>(this in NativeValue list, Decoder<T> decode) => Released(list.Map(decode));

    public static T TakeJson<T>(this in NativeValue value, JsonTypeInfo<T> type) =>
        Released(JsonSerializer.Deserialize(value.Text.Bytes, type)!);

    public static T Released<T>(T decoded)
    {
        Library.sysmlio_release_value();
        return decoded;
    }
}
