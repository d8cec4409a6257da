using System.Globalization;
using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

/// <summary>
/// The object behind every element. A generated subclass for each metaclass adds that one's interface.
/// </summary>
internal class ElementHandle(Model model, uint index) : Element
{
    private delegate Status Question(NativeHandle model, uint index, out NativeValue value);

    ElementHandle Element.Handle => this;

    public Model Model => model;

    public Guid Id => NativeId.Guid;

    public string? IdText => NativeId.Text.ToStringOrNull();

    public string ClassName => Ask(sysmlio_element_class_name).Text.ToString();

    public string Label => Ask(sysmlio_element_label).Text.ToString();

    public string Keyword => Ask(sysmlio_element_keyword).Text.ToString();

    public string DisplayName => Ask(sysmlio_element_display_name).Text.ToString();

    public Element? Parent => Ask(sysmlio_element_parent).ToElement(model);

    private NativeId NativeId
    {
        get
        {
            sysmlio_element_id(model.Handle, index, out var id).OrThrow();
            return id;
        }
    }

    public bool IsA(string className)
    {
        sysmlio_element_is_a(model.Handle, index, Calls.ClassKey(className), out var isA).OrThrow();
        return isA;
    }

    public object? Get(string name)
    {
        sysmlio_element_get_by_name(model.Handle, index, name, out var value).OrThrow();
        return value.ToObject(model);
    }

    public IReadOnlyDictionary<string, object?> Properties() => Ask(sysmlio_element_properties)
        .TakeList((in NativeValue pair) => (pair.Items[0].Text.ToString(), pair.Items[1].ToObject(model)))
        .ToDictionary();

    public IReadOnlyList<Element> Children() => Ask(sysmlio_element_children).TakeElements<Element>(model);

    public IReadOnlyList<Element> Outline() => Ask(sysmlio_element_outline).TakeElements<Element>(model);

    public IReadOnlyList<Reference<Views.Type>> Supertypes() =>
        Ask(sysmlio_element_supertypes).ToReferences<Views.Type>(model);

    public IReadOnlyList<Reference<Views.Type>> AllSupertypes() =>
        Ask(sysmlio_element_all_supertypes).ToReferences<Views.Type>(model);

    public IReadOnlyList<(Element Element, string Property)> Incoming() => Ask(sysmlio_element_incoming)
        .TakeList((in NativeValue pair) => (pair.Items[1].ToElement(model)!, pair.Items[0].Text.ToString()));

    public IReadOnlyList<Element> UsedBy() => Ask(sysmlio_element_used_by).TakeElements<Element>(model);

    public System.Text.Json.JsonElement Diagram() =>
        Ask(sysmlio_element_diagram).TakeJson(ResultsJson.Default.JsonElement);

    public Evaluation Eval() => Ask(sysmlio_element_eval).TakeJson(ResultsJson.Default.Evaluation);

    public Bounds Bounds() => Ask(sysmlio_element_bounds).TakeJson(ResultsJson.Default.Bounds);

    public IReadOnlyList<Element> Features() => Ask(sysmlio_element_features) switch
    {
        { Kind: ValueKind.NotAvailable } value =>
            throw new ErrorDetails("not-available", $"the features are not available: {value.Text}").ToException(),
        var value => value.TakeElements<Element>(model),
    };

    public string ToJson() => Ask(sysmlio_element_to_json).Text.ToString();

    public string ToText() => Ask(sysmlio_element_to_text).Text.ToString();

    public override string ToString() => model.IsDisposed ? "(an element of a disposed model)" : Label;

    // The generated accessors call the methods below.
    internal bool? ReadBoolean(PropertyKey property) =>
        Read(property) is { Kind: ValueKind.Boolean } value ? value.Integer != 0 : null;

    internal long? ReadInteger(PropertyKey property) => Read(property) switch
    {
        { Kind: ValueKind.Integer } value => value.Integer,
        { Kind: ValueKind.Digits } => throw Fault("does-not-fit", property, "does not fit 64 bits, so use Get"),
        _ => null,
    };

    internal double? ReadReal(PropertyKey property) => Read(property) switch
    {
        { Kind: ValueKind.Real } value => value.Real,
        { Kind: ValueKind.Integer } value => value.Integer,
        { Kind: ValueKind.Digits } value =>
            double.Parse(value.Text.Bytes, CultureInfo.InvariantCulture) is var nearest && double.IsFinite(nearest)
                ? nearest
                : throw Fault("does-not-fit", property, "does not fit 64 bits, so use ToJson"),
        _ => null,
    };

    internal string? ReadText(PropertyKey property) =>
        Read(property) is { Kind: ValueKind.Text } value ? value.Text.ToString() : null;

    internal string[] ReadTexts(PropertyKey property) => Read(property).ToTexts();

    internal T? ReadLiteral<T>(PropertyKey property)
        where T : struct, Enum =>
        ReadText(property) is { } literal ? Enum.Parse<T>(literal, ignoreCase: true) : null;

    internal Reference<T>? ReadReference<T>(PropertyKey property)
        where T : class, Element =>
        ReadReferences<T>(property) is [var first, ..] ? first : null;

    internal Reference<T>[] ReadReferences<T>(PropertyKey property)
        where T : class, Element =>
        Read(property).ToReferences<T>(model);

    private NativeValue Read(PropertyKey property)
    {
        // This is the commonest call, and counting the uses of the SafeHandle would make threads wait for each other.
        // The bare number is safe too: the library never gives one out twice, and refuses one that was freed.
        sysmlio_element_get(model.Handle.DangerousGetHandle(), index, property.Number, out var value).OrThrow();
        GC.KeepAlive(model);
        return value.Kind == ValueKind.NotAvailable
            ? throw Fault("not-available", property, $"is not available: {value.Text}")
            : value;
    }

    private Exception Fault(string kind, PropertyKey property, string reason)
    {
        var message = $"`{property.Name}` of {DisplayName} {reason}";
        return new ErrorDetails(kind, message) { Element = IdText, Property = property.Name }.ToException();
    }

    private NativeValue Ask(Question question)
    {
        question(model.Handle, index, out var value).OrThrow();
        return value;
    }
}

/// <summary>A property, with the number that this build of the native library has for it.</summary>
internal sealed class PropertyKey(string name)
{
    public string Name => name;

    public uint Number { get; } = Calls.PropertyKey(name);
}
