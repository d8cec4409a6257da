using System.Diagnostics.CodeAnalysis;

namespace Sysmlio;

/// <summary>
/// An element of a model. Each metaclass is an interface in <c>Sysmlio.Views</c> that extends this one.
/// </summary>
/// <remarks>
/// It is a small handle that reads from the native model each time, and keeps that alive. An element is always the same
/// object, so <c>==</c> works. A derived property that is not available throws <see cref="NotAvailableException"/>.
/// </remarks>
[SuppressMessage("Naming", "CA1715", Justification = "A view has the name of its metaclass.")]
[SuppressMessage("Naming", "CA1716", Justification = "`Get` has this name in every language binding.")]
public partial interface Element
{
    /// <summary>Being internal, this also keeps others from implementing an interface that will grow.</summary>
    internal ElementHandle Handle { get; }

    /// <summary>The model that it belongs to.</summary>
    Model Model { get; }

    /// <summary>Its <c>@id</c>.</summary>
    /// <remarks>
    /// An id that is not a UUID gives the version 5 UUID of its text in the URL namespace. An element without an id
    /// gives <see cref="Guid.Empty"/>.
    /// </remarks>
    Guid Id { get; }

    /// <summary>Its <c>@id</c> as it was written, if it has one.</summary>
    string? IdText { get; }

    /// <summary>Its <c>@type</c>: the name of its metaclass, known or not.</summary>
    string ClassName { get; }

    /// <summary>One line in the style of the textual notation, such as <c>part engine : Engine [1]</c>.</summary>
    /// <remarks>It is meant for people, and its wording may improve.</remarks>
    string Label { get; }

    /// <summary>The words with which its <see cref="Label"/> begins, such as <c>abstract part def</c>.</summary>
    string Keyword { get; }

    /// <summary>Its qualified name, or else its name, or else its metaclass and id.</summary>
    string DisplayName { get; }

    /// <summary>Its owner, if the model has it. For an owned relationship, that is the element that owns it.</summary>
    Element? Parent { get; }

    /// <summary>
    /// Whether it is of this metaclass or a subclass. For a name that is known when compiling, use <c>is</c>.
    /// </summary>
    /// <exception cref="UnknownNameException">There is no such metaclass.</exception>
    bool IsA(string className);

    /// <summary>A property or an unknown key by its name in the file, such as <c>declaredName</c>.</summary>
    /// <returns>
    /// Null, <see cref="NotAvailable"/>, a <see cref="bool"/>, <see cref="long"/>, <see cref="double"/>,
    /// <see cref="System.Numerics.BigInteger"/>, <see cref="string"/> or <see cref="Reference{Element}"/>, an array of
    /// either of the last two, or a <see cref="System.Text.Json.JsonElement"/>.
    /// </returns>
    /// <exception cref="UnknownNameException">It has no such property or key.</exception>
    object? Get(string name);

    /// <summary>Every property of its metaclass and then its unknown keys, with what <see cref="Get"/> gives.</summary>
    IReadOnlyDictionary<string, object?> Properties();

    /// <summary>The elements that it owns, without the relationships through which it owns them.</summary>
    IReadOnlyList<Element> Children();

    /// <summary>
    /// What an engineer would list inside it: members, imports and aliases, but not what its label shows.
    /// </summary>
    IReadOnlyList<Element> Outline();

    /// <summary>
    /// What it directly specializes: for a usage, its types and the features that it subsets or redefines.
    /// </summary>
    IReadOnlyList<Reference<Views.Type>> Supertypes();

    /// <summary>Its supertypes, theirs and so on, each once and nearest first.</summary>
    IReadOnlyList<Reference<Views.Type>> AllSupertypes();

    /// <summary>What refers to it, and through which property. The first call builds an index.</summary>
    IReadOnlyList<(Element Element, string Property)> Incoming();

    /// <summary>The declarations that use it, without the relationships through which they do.</summary>
    IReadOnlyList<Element> UsedBy();

    /// <summary>What a diagram of it shows, with the keys of <c>sysmlio show --diagram</c>.</summary>
    System.Text.Json.JsonElement Diagram();

    /// <summary>Its value where it is declared. For that in a usage, see <see cref="Model.Eval"/>.</summary>
    Evaluation Eval();

    /// <summary>The bounds of a feature's multiplicity, also where it inherits them or has them by default.</summary>
    /// <exception cref="UnknownNameException">They cannot be worked out. The message says why.</exception>
    Bounds Bounds();

    /// <summary>A type's own features and then the inherited ones, without those from the standard library.</summary>
    /// <exception cref="NotAvailableException">A missing element may hide some.</exception>
    IReadOnlyList<Element> Features();

    /// <summary>Compact JSON with the keys and values that it was read with.</summary>
    string ToJson();

    /// <summary>Its declaration with all that is inside it, as SysML or else KerML text.</summary>
    /// <exception cref="UnknownNameException">Text does not declare it by itself, as with a membership.</exception>
    string ToText();
}
