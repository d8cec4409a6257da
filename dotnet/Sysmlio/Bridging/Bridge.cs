using System.Reflection;
using Sysmlio.Bridging;

namespace Sysmlio;

/// <summary>Fills a program's own classes, such as those of SysML2.NET, with the elements of a model.</summary>
/// <typeparam name="T">A type that all the classes have, or <see cref="object"/>.</typeparam>
/// <remarks>
/// A class has the name of its metaclass, a public constructor that takes nothing, and <c>Guid Id</c>. A property has
/// its name in PascalCase or camelCase, and a setter, which need not be public. One that the class lacks is passed
/// over. A reference is a <c>Guid</c>, <c>Guid?</c> or <c>List&lt;Guid&gt;</c>. An empty value leaves what the
/// constructor gave. Keep a bridge, since it remembers its delegates. Many threads may use it at once.
/// </remarks>
public sealed partial class Bridge<T>
    where T : class
{
    private readonly Dictionary<string, Lazy<ClassPlan>> plans = [];

    /// <summary>A bridge to these classes.</summary>
    /// <exception cref="ArgumentException">
    /// One cannot be made as a <typeparamref name="T"/>, or two have the same name.
    /// </exception>
    public Bridge(IEnumerable<Type> classes)
    {
        ArgumentNullException.ThrowIfNull(classes);
        foreach (var type in classes)
        {
            if (!CanBeMade(type))
            {
                var message = $"{type} must be a {typeof(T)} with a public constructor that takes nothing";
                throw new ArgumentException(message, nameof(classes));
            }

            if (!plans.TryAdd(type.Name, new(() => new ClassPlan(type))))
            {
                throw new ArgumentException($"two classes are named {type.Name}", nameof(classes));
            }
        }

        if (plans.Count == 0)
        {
            throw new ArgumentException("a bridge needs at least one class", nameof(classes));
        }
    }

    /// <summary>A bridge to the classes in a namespace and below it, such as <c>SysML2.NET.Core.DTO</c>.</summary>
    /// <exception cref="ArgumentException">There are none, or two have the same name.</exception>
    public Bridge(Assembly assembly, string @namespace)
        : this((assembly ?? throw new ArgumentNullException(nameof(assembly))).GetTypes().Where(type =>
            !type.IsNested
            && CanBeMade(type)
            && $"{type.Namespace}.".StartsWith($"{@namespace}.", StringComparison.Ordinal)))
    {
    }

    /// <summary>
    /// Leaves out the elements whose metaclass has no class. By default the first of them is an error.
    /// </summary>
    public bool SkipMissingClasses { get; init; }

    /// <summary>Adds an object for each element of a batch, and returns whether another batch follows.</summary>
    internal bool Fill(ReadOnlySpan<byte> batch, List<T> objects)
    {
        var reader = new BatchReader(batch);
        var hasMore = reader.ReadByte() != 0;
        var classes = new List<(string Name, ClassPlan? Plan)>();
        var names = new List<PropertyName>();
        while (!reader.IsAtEnd)
        {
            var classNumber = reader.ReadCount();
            if (classNumber == classes.Count)
            {
                var newName = reader.ReadText();
                classes.Add((newName, plans.GetValueOrDefault(newName)?.Value));
            }

            var (className, plan) = classes[classNumber];
            reader.OwnId = reader.ReadUuid();
            if (plan is null && !SkipMissingClasses)
            {
                throw MissingClass(className, reader.OwnId);
            }

            var target = plan?.Create(reader.OwnId);
            FillProperties(target, plan, names, ref reader);
            if (target is not null)
            {
                objects.Add((T)target);
            }
        }

        return hasMore;
    }

    private static void FillProperties(
        object? target, ClassPlan? plan, List<PropertyName> names, ref BatchReader reader)
    {
        while (reader.ReadPropertyNumber() is var number and not BatchReader.EndOfElement)
        {
            if (number == names.Count)
            {
                names.Add(ClassPlan.NameOf(reader.ReadText()));
            }

            var name = names[number];
            var tag = (Tag)reader.ReadByte();
            try
            {
                (plan?.SetterOf(name) ?? Setter.Skipping).Set(target!, tag, ref reader);
            }
            catch (MisfitException)
            {
                throw Misfit(plan!, name, tag, reader.OwnId);
            }
        }
    }

    private static bool CanBeMade(Type type) =>
        type is { IsClass: true, IsAbstract: false, ContainsGenericParameters: false }
        && type.IsAssignableTo(typeof(T))
        && type.GetConstructor(Type.EmptyTypes) is not null;

    private static Exception MissingClass(string className, Guid id)
    {
        // The name is the input's, and the message may reach a terminal.
        var printable = System.Text.Json.JsonEncodedText.Encode(className);
        var message = $"the bridge has no class `{printable}` for the element {id}; "
            + "SkipMissingClasses leaves such elements out";
        return new ErrorDetails("unknown-name", message) { Element = id.ToString() }.ToException();
    }

    private static Exception Misfit(ClassPlan plan, PropertyName name, Tag tag, Guid id)
    {
        var fault = tag switch
        {
            Tag.Unusable => "is null or of the wrong kind, and so does not fit",
            Tag.ReferenceWithoutId => "has a reference without `@id`, and so does not fit",
            _ => "does not fit",
        };
        var message = $"`{name.Text}` of the element {id} {fault} {plan.Describe(name)}";
        var details = new ErrorDetails("does-not-fit", message) { Element = id.ToString(), Property = name.Text };
        return details.ToException();
    }
}
