using System.Buffers;
using System.Collections;
using System.Text;
using System.Text.Json;
using Sysmlio.Native;
using Properties = System.Collections.Generic.IReadOnlyDictionary<string, object?>;

namespace Sysmlio;

// Each edit is all or nothing. One that is refused throws a SysmlException, and changes nothing.
public sealed partial class Model
{
    private readonly object editLock = new();

    /// <summary>Adds the members that a text declares to the end of a namespace, and returns them.</summary>
    /// <remarks>Names mean what they would if the text stood there.</remarks>
    /// <exception cref="ReadException">The text has a syntax error.</exception>
    /// <exception cref="UnknownNameException">A name in it leads nowhere.</exception>
    public IReadOnlyList<Element> AddText(Element owner, string text) => Edit("addText", owner, ("text", text));

    /// <summary>Gives a feature a value in place of its own.</summary>
    /// <param name="feature">The feature.</param>
    /// <param name="value">
    /// A boolean, a number, an element, or an expression such as <c>0.3 [kg]</c>. A number keeps the old unit.
    /// </param>
    public void SetValue(Element feature, object value) => Edit("setValue", feature, ("value", value));

    /// <summary>Gives a feature a type in place of those that it declares.</summary>
    public void SetType(Element feature, Element type) => Edit("setType", feature, ("value", type));

    /// <summary>The same by a name, as it would stand after the colon.</summary>
    public void SetType(Element feature, string name) => Edit("setType", feature, ("value", name));

    /// <summary>Adds an element that nothing owns, with a new random id unless one is given.</summary>
    public T Create<T>(Properties? properties = null, string? id = null)
        where T : class, Element =>
        (T)Edit("create", null, ("class", typeof(T).Name), ("properties", properties), ("id", id))[0];

    /// <summary>Adds an element to a namespace, with its membership.</summary>
    /// <param name="owner">The namespace.</param>
    /// <param name="properties">As for <see cref="Set"/>. A part in a type needs <c>isComposite</c>.</param>
    /// <param name="through">The metaclass of the membership, if it is not the usual one.</param>
    public T AddMember<T>(Element owner, Properties? properties = null, string? through = null)
        where T : class, Element =>
        (T)Edit("addMember", owner, ("class", typeof(T).Name), ("properties", properties), ("through", through))[0];

    /// <summary>Adds a relationship that an element owns and is the source of, such as a typing.</summary>
    public T AddRelationship<T>(Element source, Properties? properties = null)
        where T : class, Element =>
        (T)Edit("addRelationship", source, ("class", typeof(T).Name), ("properties", properties))[0];

    /// <summary>Replaces the values of a stored property, which is named as in files.</summary>
    /// <param name="element">The element.</param>
    /// <param name="property">Such as <c>declaredName</c>.</param>
    /// <param name="value">
    /// A boolean, a number, a string, a literal of an enumeration, an element or a <see cref="Guid"/>. A collection
    /// gives several, and null returns the property to its default.
    /// </param>
    public void Set(Element element, string property, object? value) =>
        Edit("set", element, ("properties", new Dictionary<string, object?> { [property] = value }));

    /// <summary>Adds a value to the end of a stored, many-valued property.</summary>
    public void Append(Element element, string property, object value) =>
        Edit("append", element, ("properties", new Dictionary<string, object?> { [property] = value }));

    /// <summary>Removes an element with all that it owns and its membership, and returns how many went.</summary>
    /// <remarks>Later use of a removed element throws <see cref="ArgumentException"/>.</remarks>
    public int Remove(Element element)
    {
        lock (editLock)
        {
            var before = Count;
            Edit("remove", element);
            return before - Count;
        }
    }

    internal static void WriteValue(Utf8JsonWriter writer, object? value)
    {
        switch (value)
        {
            case null:
                writer.WriteNullValue();
                break;
            case bool boolean:
                writer.WriteBooleanValue(boolean);
                break;
            case string text:
                writer.WriteStringValue(text);
                break;
            case Enum literal:
                writer.WriteStringValue(JsonNamingPolicy.CamelCase.ConvertName(literal.ToString()));
                break;
            case sbyte or byte or short or ushort or int or uint or long:
                writer.WriteNumberValue(Convert.ToInt64(value, null));
                break;
            case float or double or decimal:
                // Going through its digits keeps 0.1f from becoming 0.10000000149011612.
                var digits = Convert.ToString(value, System.Globalization.CultureInfo.InvariantCulture)!;
                writer.WriteNumberValue(double.Parse(digits, System.Globalization.CultureInfo.InvariantCulture));
                break;
            case Element or Guid:
                var id = value is Element element ? element.IdText : value.ToString();
                WriteValue(writer, new Dictionary<string, object?> { ["@id"] = id });
                break;
            case Properties members:
                writer.WriteStartObject();
                foreach (var (key, member) in members)
                {
                    writer.WritePropertyName(key);
                    WriteValue(writer, member);
                }

                writer.WriteEndObject();
                break;
            case IEnumerable items:
                writer.WriteStartArray();
                foreach (var item in items)
                {
                    WriteValue(writer, item);
                }

                writer.WriteEndArray();
                break;
            default:
                throw new ArgumentException($"an edit cannot take a {value.GetType().Name}", nameof(value));
        }
    }

    private Element[] Edit(string edit, Element? element, params (string Key, object? Value)[] details)
    {
        if (edit != "create" && (element?.Model != this || element.IdText is null))
        {
            throw new ArgumentException("an edit takes an element of this model that has an id", nameof(element));
        }

        var members = details.ToDictionary();
        (members["edit"], members["element"]) = (edit, element?.IdText);
        var request = new ArrayBufferWriter<byte>();
        using (var writer = new Utf8JsonWriter(request))
        {
            WriteValue(writer, members);
        }

        lock (editLock)
        {
            Library.sysmlio_model_edit(Handle, Encoding.UTF8.GetString(request.WrittenSpan), out var value).OrThrow();
            var added = value.TakeElements<Element>(this);
            Library.sysmlio_model_count(Handle, out var newCount).OrThrow();
            (count, byNameBasedId) = (checked((int)newCount), null);
            return added;
        }
    }
}
