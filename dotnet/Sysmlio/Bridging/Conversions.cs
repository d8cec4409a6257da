using System.Globalization;
using System.Text;

namespace Sysmlio.Bridging;

/// <summary>Reads one value from a batch as a <typeparamref name="T"/>.</summary>
/// <exception cref="MisfitException">The value does not fit.</exception>
internal delegate T Conversion<T>(Tag tag, ref BatchReader reader);

/// <summary>The conversion for each type that a property of a bridged class may have.</summary>
internal static class Conversions
{
    private static readonly Dictionary<Type, Delegate> ByType = new()
    {
        [typeof(bool)] = new Conversion<bool>(ToBoolean),
        [typeof(bool?)] = OrNull<bool>(ToBoolean),
        [typeof(int)] = new Conversion<int>(ToInt32),
        [typeof(int?)] = OrNull<int>(ToInt32),
        [typeof(long)] = new Conversion<long>(ToInt64),
        [typeof(long?)] = OrNull<long>(ToInt64),
        [typeof(double)] = new Conversion<double>(ToDouble),
        [typeof(double?)] = OrNull<double>(ToDouble),
        [typeof(Guid)] = new Conversion<Guid>(ToReference),
        [typeof(Guid?)] = OrNull<Guid>(ToReference),
        [typeof(string)] = new Conversion<string?>(ToText),
        [typeof(List<Guid>)] = new Conversion<List<Guid>>(ToReferences),
        [typeof(List<string>)] = new Conversion<List<string>>(ToTexts),
    };

    /// <summary>For a type that the convention does not have, the conversion always fails.</summary>
    public static Conversion<T> For<T>()
    {
        if (ByType.TryGetValue(typeof(T), out var conversion))
        {
            return (Conversion<T>)conversion;
        }

        var enumeration = Nullable.GetUnderlyingType(typeof(T)) ?? typeof(T);
        return enumeration.IsEnum ? ToLiteralOf<T>(enumeration) : (Tag _, ref BatchReader _) => throw Misfit();
    }

    private static MisfitException Misfit() => new();

    private static Conversion<T?> OrNull<T>(Conversion<T> convert)
        where T : struct =>
        (Tag tag, ref BatchReader reader) => tag == Tag.Unusable ? null : convert(tag, ref reader);

    private static bool ToBoolean(Tag tag, ref BatchReader reader) =>
        tag is Tag.True or Tag.False ? tag == Tag.True : throw Misfit();

    private static long ToInt64(Tag tag, ref BatchReader reader) =>
        tag == Tag.Integer ? reader.ReadInteger() : throw Misfit();

    private static int ToInt32(Tag tag, ref BatchReader reader) =>
        ToInt64(tag, ref reader) is >= int.MinValue and <= int.MaxValue and var value ? (int)value : throw Misfit();

    private static double ToDouble(Tag tag, ref BatchReader reader) => tag switch
    {
        Tag.Real => reader.ReadReal(),
        Tag.Integer => reader.ReadInteger(),
        Tag.Digits when double.Parse(reader.ReadUtf8(), CultureInfo.InvariantCulture) is var nearest
            && double.IsFinite(nearest) =>
            nearest,
        _ => throw Misfit(),
    };

    private static string? ToText(Tag tag, ref BatchReader reader) => tag switch
    {
        Tag.Text => reader.ReadText(),
        Tag.OwnId => reader.OwnId.ToString(),
        Tag.Unusable => null,
        _ => throw Misfit(),
    };

    private static List<string> ToTexts(Tag tag, ref BatchReader reader)
    {
        var count = tag == Tag.Texts ? reader.ReadItemCount() : throw Misfit();
        var texts = new List<string>(count);
        while (texts.Count < count)
        {
            texts.Add(reader.ReadText());
        }

        return texts;
    }

    private static Guid ToReference(Tag tag, ref BatchReader reader) =>
        tag == Tag.References && reader.ReadCount() == 1 ? reader.ReadUuid() : throw Misfit();

    private static List<Guid> ToReferences(Tag tag, ref BatchReader reader)
    {
        var count = tag == Tag.References ? reader.ReadItemCount() : throw Misfit();
        var ids = new List<Guid>(count);
        while (ids.Count < count)
        {
            ids.Add(reader.ReadUuid());
        }

        return ids;
    }

    private static Conversion<T> ToLiteralOf<T>(Type enumeration)
    {
        var members = Array.ConvertAll(
            Enum.GetNames(enumeration), name => (Name: name, Value: (T)Enum.Parse(enumeration, name)));
        return (Tag tag, ref BatchReader reader) =>
        {
            var literal = tag == Tag.Text ? reader.ReadUtf8() : throw Misfit();
            foreach (var (name, value) in members)
            {
                if (Ascii.EqualsIgnoreCase(literal, name))
                {
                    return value;
                }
            }

            throw Misfit();
        };
    }
}

/// <summary>A value does not fit its property. The bridge catches this, and says which.</summary>
internal sealed class MisfitException : Exception;
