// The types of crates/sysmlio-c/include/sysmlio.h, with safe ways to read them.
//
// Safety: every pointer here came from the library, which keeps its memory until this thread asks for another value.
// So a value is decoded at once, on the thread that got it, and nothing that decodes it asks for one.

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.Marshalling;
using System.Text;

[assembly: DisableRuntimeMarshalling]

namespace Sysmlio.Native;

internal enum Status : byte
{
    Failed,
    Succeeded,
}

internal enum ValueKind : uint
{
    Null,
    NotAvailable,
    Boolean,
    Integer,
    Real,
    Text,
    Digits,
    Json,
    Bytes,
    Reference,
    References,
    List,
}

/// <summary>
/// A pointer and a length. The header's <c>Text</c>, <c>Bytes</c> and <c>Texts</c> all have this form.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Slice(void* start, int length)
{
    public readonly void* Start = start;
    private readonly nuint length = (nuint)length;

    public ReadOnlySpan<byte> Bytes => new(Start, checked((int)length));

    public override string ToString() => Encoding.UTF8.GetString(Bytes);

    public string? ToStringOrNull() => length == 0 ? null : ToString();
}

/// <summary>Passes a string as UTF-8, in memory that is freed after the call.</summary>
[CustomMarshaller(typeof(string), MarshalMode.ManagedToUnmanagedIn, typeof(TextMarshaller))]
internal static unsafe class TextMarshaller
{
    public static Slice ConvertToUnmanaged(string text)
    {
        ArgumentNullException.ThrowIfNull(text);
        var length = Encoding.UTF8.GetByteCount(text);
        var start = NativeMemory.Alloc((nuint)length);
        Encoding.UTF8.GetBytes(text, new Span<byte>(start, length));
        return new Slice(start, length);
    }

    public static void Free(Slice text) => NativeMemory.Free(text.Start);
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct NativeValue
{
    public readonly ValueKind Kind;
    public readonly long Integer;
    public readonly double Real;
    public readonly Slice Text;
    private readonly nuint count;
    private readonly NativeReference* references;
    private readonly NativeValue* items;

    public ReadOnlySpan<NativeReference> References => references == null ? [] : new(references, checked((int)count));

    public ReadOnlySpan<NativeValue> Items => items == null ? [] : new(items, checked((int)count));
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct NativeReference
{
    public readonly uint Index;
    public readonly uint ClassKey;
    private readonly NativeUnresolved* unresolved;

    public NativeUnresolved? Unresolved => unresolved == null ? null : *unresolved;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct NativeId
{
    public readonly Slice Text;
    private readonly UuidBytes uuid;

    public Guid Guid => new(uuid, bigEndian: true);

    [InlineArray(16)]
    private struct UuidBytes
    {
        private byte first;
    }
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct NativeUnresolved
{
    public readonly NativeId Id;
    public readonly Slice LibraryName;
    public readonly Slice DisplayName;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct NativeError
{
    public readonly Slice Kind;
    public readonly Slice Message;
    public readonly Slice Input;
    public readonly Slice Excerpt;
    public readonly Slice Element;
    public readonly Slice Property;
    public readonly long Offset;
    public readonly long Line;
    public readonly long Column;
}
