using System.Buffers.Binary;
using System.Text;

namespace Sysmlio.Bridging;

/// <summary>What follows a property's number in a batch.</summary>
internal enum Tag : byte
{
    False,
    True,
    Integer,
    Real,
    Text,
    Texts,
    References,
    OwnId,
    Digits,
    Unusable,
    ReferenceWithoutId,
}

/// <summary>Reads the flat buffer that <c>crates/sysmlio/src/format/object_batch.rs</c> writes and describes.</summary>
internal ref struct BatchReader(ReadOnlySpan<byte> batch)
{
    public const ushort EndOfElement = ushort.MaxValue;

    private ReadOnlySpan<byte> unread = batch;

    /// <summary>The id of the element that is being read.</summary>
    public Guid OwnId { get; set; }

    public readonly bool IsAtEnd => unread.IsEmpty;

    public byte ReadByte() => Take(1)[0];

    public ushort ReadPropertyNumber() => BinaryPrimitives.ReadUInt16LittleEndian(Take(2));

    public int ReadCount() => BinaryPrimitives.ReadInt32LittleEndian(Take(4));

    /// <summary>
    /// How many items a list has. Under Blazor Server a batch comes from a browser, which must not be able to make the
    /// server set aside more memory than it has sent.
    /// </summary>
    public int ReadItemCount() => ReadCount() is >= 0 and var count && count <= unread.Length
        ? count
        : throw new InvalidDataException("a list in a batch is longer than the batch");

    public long ReadInteger() => BinaryPrimitives.ReadInt64LittleEndian(Take(8));

    public double ReadReal() => BinaryPrimitives.ReadDoubleLittleEndian(Take(8));

    public Guid ReadUuid() => new(Take(16), bigEndian: true);

    public ReadOnlySpan<byte> ReadUtf8() => Take(ReadCount());

    public string ReadText() => Encoding.UTF8.GetString(ReadUtf8());

    public void SkipValue(Tag tag)
    {
        if (tag == Tag.Texts)
        {
            for (var count = ReadCount(); count > 0; count--)
            {
                ReadUtf8();
            }

            return;
        }

        Take(tag switch
        {
            Tag.Integer or Tag.Real => 8,
            Tag.Text or Tag.Digits => ReadCount(),
            Tag.References => 16 * ReadCount(),
            _ => 0,
        });
    }

    private ReadOnlySpan<byte> Take(int length)
    {
        var taken = unread[..length];
        unread = unread[length..];
        return taken;
    }
}
