using Sysmlio.Native;

namespace Sysmlio;

/// <summary>Connects the native library's metaclasses with the generated classes, by their names.</summary>
internal static partial class Metaclasses
{
    private static readonly Dictionary<uint, int> PositionsByKey = Names()
        .Select((name, position) => (Calls.ClassKey(name), position))
        .ToDictionary();

    /// <summary>An element of an unknown metaclass is a plain <see cref="Element"/>.</summary>
    public static ElementHandle CreateHandle(uint classKey, Model model, uint index) =>
        CreateHandleAt(PositionsByKey.TryGetValue(classKey, out var position) ? position : -1, model, index);
}
