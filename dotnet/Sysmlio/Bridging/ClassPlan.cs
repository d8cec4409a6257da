using System.Reflection;

namespace Sysmlio.Bridging;

/// <summary>Sets one property of a bridged class.</summary>
internal abstract class Setter
{
    /// <summary>For a property that the class does not have.</summary>
    public static Setter Skipping { get; } = new SkippingSetter();

    public abstract void Set(object target, Tag tag, ref BatchReader reader);

    private sealed class SkippingSetter : Setter
    {
        public override void Set(object target, Tag tag, ref BatchReader reader) => reader.SkipValue(tag);
    }
}

/// <summary>It calls a delegate and emits no code, so it is as good under an interpreter.</summary>
internal sealed class Setter<TOwner, TValue>(MethodInfo method) : Setter
    where TOwner : class
{
    private readonly Action<TOwner, TValue> set = method.CreateDelegate<Action<TOwner, TValue>>();
    private readonly Conversion<TValue> convert = Conversions.For<TValue>();

    public override void Set(object target, Tag tag, ref BatchReader reader) =>
        set((TOwner)target, convert(tag, ref reader));
}

/// <summary>How to make and fill the objects of one class. Its setters are found when they are first needed.</summary>
internal sealed class ClassPlan(Type type)
{
    private const BindingFlags AnyInstanceMember = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    /// <summary>
    /// A number for each property name, the same for all classes, so that a setter is found in an array.
    /// </summary>
    private static readonly Dictionary<string, PropertyName> Names =
        PropertyNames.All.Select((text, number) => new PropertyName(text, number)).ToDictionary(name => name.Text);

    private readonly Action<object, Guid> setId = CreateIdSetter(type);

    /// <summary>By the number of a name. Two threads may make the same setter, which only repeats some work.</summary>
    private readonly Setter?[] setters = new Setter?[Names.Count];

    /// <summary>A batch may come from a browser, which must not reach any other setter of the class.</summary>
    public static PropertyName NameOf(string name) =>
        Names.GetValueOrDefault(name) ?? throw new InvalidDataException("a batch has a property of no metaclass");

    public object Create(Guid id)
    {
        var created = Activator.CreateInstance(type)!;
        setId(created, id);
        return created;
    }

    public Setter SetterOf(PropertyName name) =>
        setters[name.Number] ??= FindSetMethod(type, name.Text) is { } method ? CreateSetter(method) : Setter.Skipping;

    /// <summary>Says what a property is, for an error.</summary>
    public string Describe(PropertyName name)
    {
        var valueType = FindSetMethod(type, name.Text)!.GetParameters()[0].ParameterType;
        return $"{Nullable.GetUnderlyingType(valueType) ?? valueType} in {type}";
    }

    private static Setter CreateSetter(MethodInfo method)
    {
        var valueType = method.GetParameters()[0].ParameterType;
        var setterType = typeof(Setter<,>).MakeGenericType(method.DeclaringType!, valueType);
        return (Setter)Activator.CreateInstance(setterType, method)!;
    }

    private static Action<object, Guid> CreateIdSetter(Type type)
    {
        var method = FindSetMethod(type, "id");
        if (method?.GetParameters()[0].ParameterType != typeof(Guid))
        {
            throw new ArgumentException($"{type} needs a property `Guid Id` with a setter");
        }

        const BindingFlags PrivateStatic = BindingFlags.Static | BindingFlags.NonPublic;
        var create = typeof(ClassPlan).GetMethod(nameof(CreateIdSetterOf), PrivateStatic)!;
        return (Action<object, Guid>)create.MakeGenericMethod(method.DeclaringType!).Invoke(null, [method])!;
    }

    private static Action<object, Guid> CreateIdSetterOf<TOwner>(MethodInfo method)
    {
        var set = method.CreateDelegate<Action<TOwner, Guid>>();
        return (target, id) => set((TOwner)target, id);
    }

    /// <summary>
    /// A stored property is in PascalCase, and a derived one in camelCase. Either may be a base class's.
    /// </summary>
    private static MethodInfo? FindSetMethod(Type type, string name)
    {
        var pascalCase = char.ToUpperInvariant(name[0]) + name[1..];
        for (var owner = type; owner is not null; owner = owner.BaseType)
        {
            MethodInfo? Declared(string spelling) =>
                owner.GetProperty(spelling, AnyInstanceMember | BindingFlags.DeclaredOnly)?.SetMethod;
            if ((Declared(pascalCase) ?? Declared(name)) is { } method)
            {
                return method;
            }
        }

        return null;
    }
}

/// <summary>A property's name as in a file, and its number for <see cref="ClassPlan.SetterOf"/>.</summary>
internal sealed record PropertyName(string Text, int Number);
